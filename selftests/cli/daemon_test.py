#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""The daemon on a simulated kernel (unit/simulated_daemon.c), its server, and its packaging."""
import contextlib
import json
import os
import random
import re
import select
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import traceback
import urllib.request
from pathlib import Path

FNCOST = os.path.abspath(os.environ.get("FNCOST", "user/fncost"))
SIMULATED = Path(FNCOST).with_name("simulated_daemon")
PACKAGING = Path("user/daemon").resolve()
FETCH = Path("selftests/vm/fetch").resolve()
# The default survey, timing, dilation and model windows.
LEARN = "windows=124"
LOCAL = urllib.request.build_opener(urllib.request.ProxyHandler({}))
cleanup = contextlib.ExitStack()
figures = []


class Skip(Exception):
    pass


def until(condition):
    deadline = time.monotonic() + 240
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def run(*argv, status=0, **options):
    done = subprocess.run(argv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          errors="replace", check=False, **options)
    assert done.returncode == status, f"{argv} gave {done.returncode}:\n{done.stdout}"
    return done.stdout


def spawn(argv, log, **options):
    with open(log, "w") as out:
        process = subprocess.Popen(argv, stdout=out, stderr=out, **options)
    cleanup.callback(process.wait)
    cleanup.callback(process.kill)
    return process


def configure(**settings):
    lines = {"state": "state.fnc", **settings}.items()
    Path("conf").write_text("".join(f"{key.replace('_', '-')} = {value}\n" for key, value in lines))


def play(*steps, **settings):
    """The log of a whole life: what came before the first step, and then each step's."""
    configure(**settings)
    log = run(SIMULATED, "conf", *steps)
    print(log[:3000])
    return re.split(r"^step .*\n", log, flags=re.M)


def alerts(log):
    return "".join(log).count("fncost: alert:")


def query(sql):
    with contextlib.closing(sqlite3.connect("state.fnc")) as db:
        return [row[0] for row in db.execute(sql)]


def report():
    return json.loads(run(FNCOST, "report", "--json", "state.fnc"))


class Daemon:
    def __init__(self, *steps, env=None, **settings):
        configure(**{"listen": 0, **settings})
        self.process = spawn([SIMULATED, "conf", *steps], "log", env=env)
        self.address = self.await_log(r"listening on (.*)\n")[1]

    def await_log(self, pattern):
        def found():
            alive = self.process.poll() is None
            match = re.search(pattern, Path("log").read_text())
            assert match or alive, Path("log").read_text()
            return match
        return until(found)

    def connect(self):
        if "/" in self.address:
            client = socket.socket(socket.AF_UNIX)
            client.connect(self.address)
        else:
            client = socket.create_connection(("127.0.0.1", int(self.address.split(":")[1])))
        client.settimeout(120)
        return cleanup.enter_context(client)

    def ask(self, request):
        reply = b""
        with self.connect() as client, contextlib.suppress(ConnectionError):
            client.sendall(request)
            while chunk := client.recv(65536):
                reply += chunk
        return reply.decode()

    def scrape(self, accept="*/*"):
        reply = self.ask(f"GET /metrics HTTP/1.0\r\nAccept: {accept}\r\n\r\n".encode())
        assert " 200 " in reply.split("\r\n")[0], reply
        return reply.split("\r\n\r\n", 1)[1]

    def metric(self, pattern):
        return sum(map(float, re.findall(rf"^fncost_{pattern}\S* (\S+)$", self.scrape(), re.M)))

    def await_windows(self, more):
        goal = self.metric("windows_total") + more
        until(lambda: self.metric("windows_total") >= goal)

    def stop(self):
        self.process.terminate()
        assert self.process.wait() == 0, Path("log").read_text()


def test_one_alert_names_the_function_and_clears():
    log = play(LEARN, "windows=500", "windows=10,slower=5", "windows=500,slower=5", "windows=10",
               on_alert='echo "$FNCOST_EVENT $FNCOST_CHANGE_PCT $FNCOST_CAUSES" >>events')
    assert "saved the baseline" in log[1] and "surveying" not in log[2]
    assert alerts(log[3]) == 1 and "cause 1: send (time)" in log[3] and log[4] == ""
    assert "cleared" in log[5]
    until(lambda: Path("events").exists() and Path("events").read_text().count("\n") == 2)
    events = sorted(line.split() for line in Path("events").read_text().splitlines())
    assert events[0][0::2] == ["alert", "send"] and abs(float(events[0][1]) - 5) < 1
    assert events[1][0] == "clear"
    assert "sched_tick" in report()["clocks"] and "sched_tick" not in report()["selected"]


def test_load_and_spikes_raise_nothing():
    log = play(LEARN, "windows=200,load=4", "windows=200,load=0.1", "windows=200,load=0",
               "windows=200,refills=20", "windows=20", "windows=3,slower=300", "windows=20",
               "windows=200,slower=-10", "windows=200,slower=1", "windows=10,load=3,slower=8")
    assert "surveying" not in "".join(log[:-1]) and alerts(log[-1]) == 1


def test_foreign_work_is_excused_with_few_surveys():
    log = play(LEARN, "windows=1000,foreign=0.3", "windows=1000", "windows=10,slower=5")
    assert alerts(log[:-1]) == 0 and 1 <= log[2].count("no alert: the load") <= 6
    assert alerts(log[-1]) == 1


def test_a_departure_with_no_cause_must_last_twice():
    log = play(LEARN, "windows=7,hidden=10", "windows=100", "windows=30,hidden=10")
    assert alerts(log[:-1]) == 0 and "no one function accounts" in log[-1]


def test_a_saturated_machine_is_not_blind():
    log = play(LEARN, "windows=200", "windows=10,slower=5", saturated=1, noise=0.1)
    assert alerts(log[:-1]) == 0 and "cause 1: send" in log[-1]


def test_the_ticks_noise_delays_an_alert_and_makes_none():
    # Beside this much user time, the tick blurs the kernel's by 6%.
    steps = (LEARN, "windows=5000", "windows=150,slower=8")
    log = play(*(step + ",user_ms=9000" for step in steps), noise=6, wall=5)
    assert "surveying" not in log[2] and alerts(log[-1]) == 1


def test_noise_that_comes_after_learning_makes_no_alert():
    log = play(LEARN, "windows=5000,noise=6", "windows=150,noise=6,slower=8")
    assert alerts(log[2]) == 0 and alerts(log[3]) == 1


def test_a_poor_model_says_so_and_does_not_alert():
    daemon = Daemon(LEARN, "windows=200,slower=30", "load=0", interval=0.002, noise=4,
                    on_alert="touch called")
    daemon.await_log("step load=0")
    assert daemon.metric("alerts_total") == 0 and not Path("called").exists()
    needed = float(daemon.await_log(r"too poor, and alerts are off.* threshold of ([\d.]+)%")[1])
    assert daemon.metric("model_too_poor") == 1 and "\nfncost_change_ratio" not in daemon.scrape()
    assert daemon.metric('windows_total{outcome="untested"') == 200
    daemon.stop()
    log = play("windows=200", "windows=50,slower=30", noise=4, threshold=needed + 0.1)
    assert "too poor" not in "".join(log) and alerts(log[1]) == 0 and "cause 1: send" in log[2]


def test_a_poor_model_is_learnt_again_ever_less_often():
    play(LEARN, noise=6, wall=0.2)
    baseline = "SELECT time_s FROM runs LIMIT 124"
    learnt = query(baseline)
    log = play("windows=3000,noise=6", wall=0.2)[1]
    assert re.findall(r"better model in (\d+) windows", log) == ["360", "720", "1440", "2880"]
    assert log.count("keeping the old baseline") == 3 and query(baseline) == learnt
    log = play("windows=600", "windows=10,slower=5", wall=0.2)
    assert "alerts are on" in log[1] and alerts(log[1]) == 0 and "cause 1: send" in log[2]


def test_the_alert_of_a_poor_model_is_withdrawn():
    play(LEARN, "windows=50,slower=50", noise=6, threshold=10)
    # What remains is a file of the first release.
    with contextlib.closing(sqlite3.connect("state.fnc")) as db, db:
        db.execute("DELETE FROM facts WHERE key = 'daemon.user_s'")
    log = play("windows=100,slower=50", noise=6)
    assert "cleared: the model is too poor" in log[1] and alerts(log) == 0


def test_a_slower_clock_is_no_slower_kernel():
    log = play(LEARN, "windows=50", "windows=300,all=25", "windows=300", "windows=10,slower=5")
    assert alerts(log[:-1]) == 0 and "no alert: the machine" in log[3] and alerts(log[-1]) == 1
    assert alerts(play("windows=100,all=25", boot="again", release="first")) == 0
    assert alerts(play("windows=20", "windows=100,all=25", boot="proven")) == 0
    log = play("windows=100,all=25", boot="unproven")
    assert alerts(log) == 1 and "lower clock frequency would look the same" in log[1]


def test_larger_calls_are_no_slower_kernel():
    log = play(LEARN, "windows=50", "windows=300,size=2", "windows=200", "windows=10,slower=5",
               chunks=8)
    assert alerts(log[:-1]) == 0 and "no alert: the load" in log[3] and alerts(log[-1]) == 1


def test_more_bytes_in_a_call_are_no_slower_kernel():
    log = play(LEARN, "windows=50", "windows=300,size=2", "windows=200", "windows=10,slower=5",
               bytes=2000)
    assert alerts(log[:-1]) == 0 and "no alert: the load" in log[3] and alerts(log[-1]) == 1
    assert alerts(play("windows=100,size=2", bytes=2000, boot="another kernel")) == 0


def test_a_few_more_bytes_explain_nothing():
    assert "cause 1: send" in play(LEARN, "windows=50", "windows=20,size=2", bytes=8)[-1]


def test_a_boots_luck_is_no_regression():
    play(LEARN)
    for luck in ("all=3", "hidden=3", "all=6"):
        log = play(f"windows=300,{luck}", f"windows=10,{luck},slower=5", boot=luck)
        assert alerts(log[1]) == 0 and log[1].count("surveying") == 1 and "cause 1: send" in log[2]
        assert "cleared" in play(f"windows=20,{luck}", boot=luck)[1]
    assert "cause 1: send" in play("windows=10,slower=5", boot="slower")[1]
    assert alerts(play("windows=100,hidden=12", boot="beyond luck")) == 1
    log = play("windows=100,all=6", "windows=50", "windows=10,slower=5", boot="slow start")
    assert alerts(log[:-1]) == 0 and alerts(log[-1]) == 1


def test_an_instruction_count_has_no_luck():
    play(LEARN, icount=1)
    assert alerts(play("windows=100,hidden=4", boot="second", icount=1)) == 1


def test_user_work_that_the_tick_misses_is_not_the_kernels():
    log = play(LEARN, "windows=100", "windows=3000,brief_user_ms=2", "windows=1000",
               "windows=20,slower=5", wall=0.2, noise=0.1)
    assert alerts(log[:-1]) == 0 and "cause 1: send" in log[-1]


def test_foreign_work_is_excused_where_no_call_is_timed():
    log = play(LEARN, "windows=300,foreign=0.5", "windows=300", "windows=40,slower=20", untimed=1)
    assert alerts(log[:-1]) == 0 and alerts(log[-1]) == 1


def test_calls_that_cannot_be_tested_are_named():
    log = play(LEARN, "windows=200,refills=20")
    assert log[2].count("cannot test: the calls of") == 1


def test_a_stray_tick_in_user_mode_delays_no_alert():
    log = play(LEARN, "windows=500,tick_every=3", "windows=4,slower=5,tick_every=3",
               "windows=1,slower=5", wall=0.1, noise=0.1)
    assert "surveying" not in log[2] and "surveying" in log[3]


def test_the_tick_is_the_kernels_own():
    for hz in 100, 1000:
        Path("state.fnc").unlink(missing_ok=True)
        log = play(LEARN, "windows=500,tick_every=3", "windows=4,slower=5,tick_every=3",
                   "windows=1,slower=5", wall=0.2, noise=0.1, hz=hz)
        assert "surveying" not in log[2] and "surveying" in log[3]
        Path("state.fnc").unlink()
        log = play(LEARN, "windows=100", "windows=3000,brief_user_ms=2", "windows=1000",
                   "windows=40,slower=5", wall=0.2, noise=0.1, hz=hz)
        assert alerts(log[:-1]) == 0 and "cause 1: send" in log[-1]


def test_the_end_of_steal_time_is_no_regression():
    log = play(LEARN + ",halted_steal=6", "windows=300", "windows=40,slower=20")
    assert alerts(log[:-1]) == 0 and alerts(log[-1]) == 1


def test_a_little_user_time_that_lasts_is_not_the_kernels():
    log = play(LEARN, "windows=100", "windows=200,user_ms=3", wall=0.1, noise=0.1)
    assert "testing against" in log[2] and "surveying" not in "".join(log)


def test_idle_windows_teach_nothing():
    play("windows=300,load=0")
    assert not Path("state.fnc").exists()


def test_a_broken_source_is_logged_once_and_outlived():
    log = play(LEARN, "windows=50,broken", "windows=10,slower=5")
    assert log[2].count("the source is broken") == 1 and alerts(log[3]) == 1


def test_an_alert_outlives_a_restart_but_not_a_reboot():
    play(LEARN, "windows=10,slower=5")
    log = play("windows=50,slower=5")
    assert "still raised" in log[0] and alerts(log) == 0 and "cleared" not in "".join(log)
    assert "cleared: the machine was rebooted" in play("windows=50", boot="second")[0]


def test_a_new_kernel_is_tested_against_the_old_model():
    play(LEARN)
    selected = report()["selected"]
    lacks = selected[0]
    log = play("windows=300", "windows=10,slower=6", boot="new", lacks=lacks)
    assert f"lacks {lacks}" in log[0] and "Linux new against a baseline of first" in log[0]
    assert alerts(log[1]) == 0 and "cause 1: send" in log[2]
    configure(boot="alien", lacks=" ".join(selected))
    assert "--relearn" in run(SIMULATED, "conf", "windows=1", status=2)


def test_a_new_baseline_is_accepted():
    log = play(LEARN, "windows=10,slower=9", "windows=400,slower=9,relearn")
    assert "cleared: a new baseline" in log[3] and "saved the baseline" in log[3]
    assert alerts(log[3]) == 0 and alerts(play("windows=100,slower=9")) == 0
    assert alerts(play("windows=400,slower=20", relearn=1)) == 0


def test_the_state_is_guarded():
    daemon = Daemon("load=0", interval=0.01)
    assert "another daemon" in run(SIMULATED, "conf", status=2)
    daemon.stop()
    play(LEARN)
    configure(cpu=3)
    assert "another --cpu" in run(SIMULATED, "conf", status=2)
    Path("state.fnc").write_text("precious")
    configure(relearn=1)
    run(SIMULATED, "conf", status=2)
    assert Path("state.fnc").read_text() == "precious"


def test_the_state_keeps_no_secret_of_the_command():
    play(LEARN, on_alert="true --token hunter2")
    assert b"hunter2" not in Path("state.fnc").read_bytes()
    assert not os.stat("state.fnc").st_mode & 0o007
    os.chmod("state.fnc", 0o644)
    play("windows=1")
    assert os.stat("state.fnc").st_mode & 0o777 == 0o640


def test_reboots_leave_the_file_bounded():
    play(LEARN)
    for boot in range(6):
        play("windows=10", boot=boot)
    assert query("SELECT name FROM boots") == ["first", "3", "4", "5"]
    assert query("SELECT count(*) FROM runs GROUP BY boot") == [124, 10, 10, 10]
    for boot in (4, "first"):
        play("windows=10", boot=boot)
        assert query("SELECT name FROM boots")[-1] == str(boot)
    assert report()["runs"] > 0


def test_100000_windows_stay_bounded():
    def measure(windows):
        until(lambda: daemon.metric("windows_total") >= windows)
        status = Path(f"/proc/{daemon.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]), os.path.getsize("state.fnc") >> 10

    # Each cycle has an inquiry, an alert and its end. A sanitizer would hoard freed memory.
    cycles = ["windows=900", "windows=100,slower=5"] * 100
    env = {**os.environ, "ASAN_OPTIONS": "exitcode=99:quarantine_size_mb=1:malloc_context_size=0"}
    daemon = Daemon(LEARN, *cycles, "load=0", wall=0.1, env=env)
    early, late = measure(20000), measure(100114)
    daemon.stop()
    figures.append(f"KiB of memory and of file: {early} at 20,000 windows, {late} at 100,000")
    assert Path("log").read_text().count("fncost: alert:") == 100
    assert late[0] < early[0] * 1.1 + 8192 and late[1] < early[1] * 1.25
    assert 750 <= query("SELECT count(*) FROM runs")[0] - 124 <= 1000


def test_kill_9_leaves_a_file_that_opens():
    # Every window is saved and most trim the history, so most kills land in a transaction.
    play(LEARN, wall=60)
    rng, journals = random.Random(1), 0
    for attempt in range(24):
        daemon = Daemon(*[LEARN + ",relearn"] * 200 if attempt % 4 == 3 else ["load=1"],
                        wall=60, history=4, boot=attempt // 2)
        time.sleep(rng.uniform(0, 0.3))
        daemon.process.kill()
        daemon.process.wait()
        journals += Path("state.fnc-journal").exists()
        # The daemon has to recover by itself too.
        assert report()["runs"] > 0 if attempt % 2 else "resuming" in play("windows=1", wall=60)[0]
        assert query("PRAGMA integrity_check") == ["ok"]
    figures.append(f"{journals} of 24 kills cut a transaction short")


def test_bad_clients_and_commands_hold_up_no_window():
    os.mkfifo("fifo")
    daemon = Daemon(LEARN, "slower=5", interval=0.002, on_alert="timeout 200 cat fifo; exit 3")
    daemon.await_log("alert:")
    stuck = [daemon.connect() for _ in range(60)]
    for client in stuck[:20]:
        client.sendall(b"GET /metrics HTTP/1.1\r\nHost: a")
    for client in stuck[20:40]:
        client.sendall(b"GET /metrics HTTP/1.1\r\nHost: a\r\n\r\n" * 100)
    for request in (b"GET /" + b"a" * (1 << 22) + b" HTTP/1.0\r\n\r\n",
                    b"GET /metrics HTTP/1.0\r\n" + b"A: b\r\n" * 100000 + b"\r\n",
                    b"POST /metrics HTTP/1.0\r\nContent-Length: 99999999999\r\n\r\nabc",
                    b"GET /other HTTP/1.0\r\n\r\n", b"\xff\x01 nonsense \x02\r\n\r\n"):
        assert " 200 " not in daemon.ask(request)
    # The command and the first clients are still waiting after all these windows.
    daemon.await_windows(100)
    assert daemon.metric("failures_total") == 0
    Path("fifo").write_text("")
    daemon.await_log("command exited with status 3")
    daemon.stop()


def test_windows_go_on_with_every_connection_taken():
    daemon = Daemon(LEARN, "windows=300", "windows=300", "load=1", interval=0.002)
    for _ in range(300):
        daemon.connect().sendall(b"GET /metrics HTTP/1.1\r\n")
    daemon.await_log("step load=1")
    daemon.stop()


def test_no_number_of_slow_clients_starves_a_scrape():
    def is_open(client):
        try:
            return bool(client.send(b"a"))
        except ConnectionError:
            return False

    for listen in (0, "./metrics"):
        daemon = Daemon("load=0", listen=listen, interval=0.1)
        slow = []
        for _ in range(3):
            for number in range(300):
                slow.append(daemon.connect())
                slow[-1].sendall(b"GET /metrics HTTP/1.1\r\nA: " * (number % 2))
            with daemon.connect() as scraper:
                scraper.sendall(b"GET /metrics HTTP/1.0\r\n\r\n")
                # The others trickle on, so no time-out makes room for the scrape.
                for _ in range(300):
                    if select.select([scraper], [], [], 0.1)[0]:
                        break
                    list(map(is_open, slow))
                scraper.setblocking(False)
                assert b" 200 " in scraper.recv(100)
            assert is_open(slow[-1]) and len(os.listdir(f"/proc/{daemon.process.pid}/fd")) < 280
        daemon.stop()
        for client in slow:
            client.close()


def test_a_unix_socket_and_reloading():
    daemon = Daemon(LEARN, "slower=5", interval=0.002, listen="./metrics", threshold=20)
    daemon.await_log("step slower")
    for text, complaint in (("threshold\n", "conf:1: write"),
                            ("state = other\nthreshold = 2\n", "'state' takes a restart"),
                            ("state = state.fnc\nlisten = ./conf\n", "cannot listen")):
        Path("conf").write_text(text)
        daemon.process.send_signal(signal.SIGHUP)
        daemon.await_log("keeping the old settings: .*" + complaint)
    daemon.await_windows(30)
    assert daemon.metric("alerts_total") == 0 and daemon.metric("failures_total") == 3
    configure(interval=0.002, listen="./metrics")
    daemon.process.send_signal(signal.SIGHUP)
    daemon.await_log("alert:")
    daemon.process.kill()
    daemon.process.wait()
    daemon = Daemon("slower=5", interval=0.002, listen="./metrics")
    assert 'function="send"' in re.search("cause_ratio{.*", daemon.scrape())[0]
    daemon.stop()
    assert not Path("metrics").exists()


def prometheus_program(name):
    return Path(run(FETCH, "prometheus").splitlines()[-1], "usr/bin", name)


def test_prometheus_scrapes_and_fires():
    promtool = prometheus_program("promtool")
    release = '6.1 "quoted" \\ \x1b'
    daemon = Daemon(LEARN, "slower=5", interval=0.005, boot=release + "x")
    assert daemon.address.startswith("127.0.0.1:")
    daemon.await_log("alert:")
    run(promtool, "check", "metrics", input=daemon.scrape())
    run(promtool, "check", "config", PACKAGING / "prometheus.yml")
    assert daemon.scrape("application/openmetrics-text").endswith("# EOF\n")
    assert not re.search("[0-9a-f]{12}", re.sub(r" \S+$", "", daemon.scrape(), flags=re.M))

    shutil.copy(PACKAGING / "fncost.rules.yml", ".")
    shipped = (PACKAGING / "prometheus.yml").read_text()
    Path("prometheus.yml").write_text("global: {evaluation_interval: 1s}\n" + shipped.replace(
        "127.0.0.1:9477", daemon.address).replace("interval: 1m", "interval: 1s"))
    spawn([prometheus_program("prometheus"), "--config.file=prometheus.yml",
           "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:0"], "prometheus.log")
    address = until(lambda: re.search(r'"Listening on" address=(127.0.0.1:[1-9]\d*)',
                                      Path("prometheus.log").read_text()))[1]

    def api(path, key):
        with contextlib.suppress(OSError), LOCAL.open(f"http://{address}/api/v1/{path}") as reply:
            return json.load(reply)["data"][key]

    alert, = until(lambda: api("alerts", "alerts"))
    assert (alert["labels"]["alertname"], alert["state"]) == ("FncostKernelRegression", "firing")
    assert alert["annotations"]["causes"].startswith("send +"), alert
    info, = api("query?query=fncost_kernel_info", "result")
    assert info["metric"]["release"] == release[:-1] + "\\x1bx"

    configure(listen=0, interval=0.1, threshold=0.1)
    daemon.process.send_signal(signal.SIGHUP)
    until(lambda: [alert["labels"]["alertname"] for alert in api("alerts", "alerts") or []] ==
          ["FncostModelTooPoor"])
    daemon.stop()


def test_settings_are_checked():
    shipped = (PACKAGING / "daemon.conf").read_text()
    assert not re.search(r"^\s*listen", shipped, re.M), "call counts are not for every local user"
    Path("conf").write_text(re.sub(r"^#(\S+ =)", r"\1", shipped, flags=re.M))
    run(FNCOST, "daemon", "--check", "-c", "conf")
    for text, complaint in (("treshold = 2", "'treshold' is not a setting"),
                            ("persist = 1", "--persist takes"), ("interval = 1ms", "10ms or more"),
                            ("listen = 65536", "--listen takes"), ("listen = [:80", "--listen takes"),
                            ("budget = 1\nbudget = 2", "conf:2: budget is set twice"),
                            ("[daemon]\nbudget = 1", "conf:1: there are no sections"),
                            ("budget = 1\n  2", "conf:2: write a setting as"),
                            ("persist = 3 ; often", "not '3 ; often'"),
                            ("persist = " + "0" * 9000 + "1", "--persist takes"),
                            ("\0", "not a text file")):
        Path("conf").write_text(text)
        assert complaint in run(FNCOST, "daemon", "--check", "-c", "conf", status=2)
    Path("conf").write_text("persist = 1")
    run(FNCOST, "daemon", "--check", "-c", "conf", "--persist", "3")


def test_settings_as_editors_save_them():
    for text in ("\ufeffpersist = 1", "# a\r\nbudget = 1\r\npersist = 1\r\n", "; a\npersist=1",
                 "# a\rpersist = 1\r", "budget =\npersist = 1 \n",
                 "budget = 1\n\tpersist = 1", f"# {'a' * 9000}\non-alert = {'b' * 9000}\npersist = 1"):
        Path("conf").write_bytes(text.encode())
        said = run(FNCOST, "daemon", "--check", "-c", "conf", status=2)
        assert re.search("--persist takes .* not '1'$", said), text[:40]


def test_the_unit_is_valid_and_hardened():
    if not shutil.which("systemd-analyze"):
        raise Skip("needs systemd-analyze")
    unit = (PACKAGING / "fncost.service").read_text()
    Path("fncost.service").write_text(re.sub(r"/usr/local/bin/fncost|/sbin/modprobe|/bin/kill",
                                             FNCOST, unit))
    assert "fncost.service" not in run("systemd-analyze", "verify", "./fncost.service")
    figures.append(run("systemd-analyze", "security", "--offline=yes", "--threshold=30",
                       "./fncost.service").strip().splitlines()[-1])


def main():
    if not SIMULATED.exists():
        print(f"1..0 # SKIP needs {SIMULATED}, which make check builds")
        return 4
    tests = [(name[5:], test) for name, test in globals().items()
             if name.startswith("test_") and re.search("|".join(sys.argv[1:]), name)]
    failures = 0
    print(f"KTAP version 1\n1..{len(tests)}")
    for number, (name, test) in enumerate(tests, 1):
        result = f"ok {number} {name}"
        with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as output:
            os.chdir(scratch)
            try:
                with cleanup, contextlib.redirect_stdout(output):
                    test()
            except Skip as reason:
                result += f" # SKIP {reason}"
            except Exception:
                output.seek(0)
                figures.extend((output.read() + traceback.format_exc()).splitlines())
                result = "not " + result
                failures += 1
            os.chdir("/")
        print("".join(f"# {line}\n" for line in figures) + result, flush=True)
        figures.clear()
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
