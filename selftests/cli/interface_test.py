#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Nothing in selftests/interface.list is gone or has changed. --update appends what is new.

slow/manual_test.py holds the JSON of the commands that measure.
"""
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
import interface
import manual
import pages
from ktap import run_tests

HEADER = manual.TOP / "uapi/fncost.h"
METRICS = manual.TOP / "user/render/metrics.c"
# The subject of the keys, the arguments, and the exit status.
JSON = [(name.removesuffix("-runs"), *call) for name, call in pages.COMMANDS.items()] + [
    ("report", ["report", "demo/base.fnc"], 0),
    ("compare", ["compare", "demo/base.fnc", "demo/new.fnc", "--same-boot"], 1),
    ("compare", ["compare", "scored.csv", "scored.csv", "--same-inputs"], 125),
    ("compare", ["compare", "few.csv", "many.csv", "--same-inputs"], 1),
    ("model", ["model", "base.csv", "--compare", "--kind", "nnls"], 0),
    ("import", ["import", "base.csv", "-o", "imported.fnc"], 0),
    ("merge", ["merge", "base.csv", "new.csv", "-o", "merged.fnc"], 0),
]
OUTCOMES = {
    "compare unchanged": ["compare", "base.csv", "base.csv", "--same-boot"],
    "compare improvement": ["compare", "new.csv", "base.csv", "--same-boot"],
    "compare regression": ["compare", "base.csv", "new.csv", "--same-boot"],
    "compare inconclusive": ["compare", "one.csv", "one.csv"],
    "diagnose unchanged": ["diagnose", "new.fnc", "new.fnc"],
    "diagnose regression": ["diagnose", pages.ODD + "base.fnc", "new.fnc"],
    "history changed": ["history", "series.csv"],
    **{f"{name} unreadable": [name, "absent", "absent"] for name in ("compare", "diagnose", "layout")},
    **{f"{name} unreadable": [name, "absent"] for name in ("check", "report", "model", "history")},
}


def status_of(*args):
    return subprocess.run([pages.FNCOST, *args], capture_output=True, check=False).returncode


def test_commands():
    interface.hold("command", [*manual.commands(), *(f"{name} {action}" for name in manual.commands()
                                                     for action in manual.actions(name))])


def test_options():
    interface.hold("option", (f"{name} {option}" + " VALUE" * valued for name in manual.commands()
                              for option, valued in manual.options(name).items()))


def test_exit_statuses():
    pages.write_csv("one.csv", [["time", "f"], [1, 1]])
    usage = {f"{name} usage": [name, "--no-such-option"] for name in manual.commands()}
    interface.hold("status", (f"{case} {status_of(*args)}" for case, args in (OUTCOMES | usage).items()))


def test_json_keys():
    times = [1 + i / 10 + i * 7 % 5 / 10000 for i in range(30)]
    pages.write_csv("scored.csv", [["time", "metric:time[s lower score]", "f"],
                                   *([t + 1, f"{t:.4f}", 100 + 10 * i] for i, t in enumerate(times))])
    for name, calls in ("few", 1000), ("many", 2000):
        pages.write_csv(f"{name}.csv", [["time", "f"], *([calls + i % 3, calls] for i in range(10))])
    interface.hold("json", (fact for subject, args, status in JSON for fact in
                            interface.json_facts(subject, pages.fncost(*args, "--json", status=status))))


def test_metric_names():
    """Each family and its labels, as the daemon's renderer declares them."""
    facts = []
    parts = re.split(r'\b(gauge|counter|family)\(w, "(\w+)"', METRICS.read_text())[1:]
    for kind, name, rest in zip(parts[0::3], parts[1::3], parts[2::3]):
        name = f"fncost_{name}" + {"gauge": "", "counter": "_total", "family": "_info"}[kind]
        labels = re.findall(r'"(\w+)"', "".join(re.findall(r"LABELS\(.*", rest)))
        facts += [name, *(f"{name} {label}" for label in labels)]
    interface.hold("metric", facts)


def test_netlink_numbers():
    """Limits may rise, and the last number of each kind does."""
    text = HEADER.read_text()
    values = {name: name for name in re.findall(r"\bFNCOST_[A-Z0-9_]+", text)
              if not re.search("_MAX$|^FNCOST_MAX_|_NAME$(?<=FAMILY_NAME)", name)}
    for struct, body in re.findall(r"^struct (\w+) \{(.*?)\};", text, re.M | re.S):
        values[f"{struct} size"] = f"sizeof(struct {struct})"
        for member in re.findall(r"(\w+);", body):
            values[f"{struct}.{member}"] = f"__builtin_offsetof(struct {struct}, {member})"
    prints = "".join(f'printf("{name} %ld\\n", (long){value});' for name, value in values.items())
    subprocess.run(["cc", "-include", "stdio.h", "-include", HEADER, "-xc", "-o", "numbers", "-"],
                   input=f'int main(void) {{ puts("family " FNCOST_FAMILY_NAME); {prints} }}',
                   text=True, check=True)
    interface.hold("netlink", subprocess.check_output("./numbers", text=True).splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.makedirs(f"{scratch}/demo")
        os.chdir(f"{scratch}/demo")
        interface.unpack_demo()
        os.chdir(scratch)
        pages.write_inputs()
        sys.exit(run_tests(globals()))
