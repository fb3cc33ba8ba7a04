# SPDX-License-Identifier: GPL-2.0
"""One tab of a headless Chromium, driven through its DevTools pipe."""
import base64
import json
import os
import select
import subprocess
import tempfile
from pathlib import Path

TIMEOUT_S = 240
FLAGS = ["--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-extensions",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--remote-debugging-pipe"]


class Chromium:
    def __init__(self, program):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Its sandbox does not start as root.
        flags = FLAGS + [f"--user-data-dir={self.profile.name}"] + ["--no-sandbox"] * (not os.getuid())
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.pending, self.events, self.serial, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        self.resize()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.process.kill()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.pending:
            assert select.select([self.process.stdout], [], [], TIMEOUT_S)[0], "Chromium is silent"
            data = self.process.stdout.read(1 << 20)
            assert data, "Chromium ended"
            self.pending += data
        text, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.serial += 1
        request = {"id": self.serial, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.serial:
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def seen(self, method):
        """The parameters of those events, since the page was opened."""
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=Path(path).resolve().as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def resize(self, width=1160):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900,
                  deviceScaleFactor=1, mobile=False)

    def prefer(self, scheme):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])

    def screenshot(self, path):
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        image = self.call("Page.captureScreenshot", captureBeyondViewport=True,
                          clip={**size, "scale": 1})
        Path(path).write_bytes(base64.b64decode(image["data"]))
