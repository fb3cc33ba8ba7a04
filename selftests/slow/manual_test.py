#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Runs every command that the manual and --help show: here if it only reads files, or in a guest.

The files and workloads that they name are stand-ins. An example that names another one fails,
until write_files() or write_guest_files() makes it.
"""
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
import interface
import manual
import pages
from ktap import run_tests

STAND_INS = manual.TOP / "selftests/manual"
READERS = {"report", "model", "compare", "diagnose", "layout", "history", "import", "export",
           "merge", "sched report", "sched diff", "--version", "--help"}
# For a smaller machine, a planted file, and recordings that have events.
SUBSTITUTES = {"-C 2-127 --threads 2-63/0:64-127/0": "-C 2-3 --threads 2/0:3/0",
               "/sys/kernel/tracing/": "",
               "diagnose base.fnc new.fnc": "diagnose events-base.fnc events-new.fnc"}
COLOUR = re.compile(r"\x1b\[(\d*;)*([349][0-8]|10[0-7])(;\d*)*m")
LIVE_JSON = {
    "doctor": "fncost doctor --json",
    "list": "fncost list --json vfs_read",
    "list-events": "fncost list --json --events",
    "stat": "fncost stat --json --per-cpu -e page-faults -f fixture_leaf -- hackbench",
    "top": "fncost top --json -n 1 -f irq_enter_rcu,schedule",
    "check": "fncost check --json good.fnc --bad bad.fnc",
    "sched-record": "fncost sched record --json --wakeups -- hackbench",
}


def only_reads(example):
    return all(call[1] in READERS or f"{call[1]} {call[2]}" in READERS
               for call in manual.CALL.finditer(example.text))


def script_for(text):
    """The example, after removing the file that it is to make."""
    for old, new in SUBSTITUTES.items():
        text = text.replace(old, new)
    continues = re.search(r" --append *(#|$)", text)
    made = [] if continues else re.findall(r" -o (\w[\w./]*)", text)
    return f"set -o pipefail\nrm -f {' '.join(made)}\n{text}\n"


def for_guest(text):
    """Fewer runs and functions, a slower second kernel, an end to the endless, and a terminal."""
    command = manual.CALL.search(text)[1]
    repeats = re.search(r" --(like|baseline) ", text)
    extra = ""
    if command in ("record", "stat", "top") and not repeats and " -f " not in text:
        extra += " -f fixture_leaf"
    if command == "record" and not repeats:
        extra += " -r 8"
    text = text.replace(f"fncost {command}", f"fncost {command}{extra}")
    live_table = command == "top" and not re.search(" --(batch|json)", text)
    if live_table or command == "daemon" or text.startswith("fncost sched live"):
        text = "timeout -s INT 6 " + text
    script = script_for(text)
    if live_table:
        script = f"script -qec {shlex.quote(script)} /dev/null\n"
    return "export COST=30000\n" * bool(command == "check" or repeats) + script


def compile_program(path, *flags):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cc", "-O1", "-g", *flags, "-o", path, STAND_INS / "program.c"], check=True)


def copy(source, *names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, name)


def write_files():
    rng = random.Random(1)
    interface.unpack_demo()
    copy("base.fnc", "nightly/1.fnc", "nightly/2.fnc")
    copy("new.fnc", "nightly/3.fnc", "nightly/4.fnc", "check.fnc", "retest.fnc")
    for name, factor in {"runs": 1, "survey": 1, "stock": 1, "debug": 1.3}.items():
        pages.write_runs(f"{name}.csv", factor, rng)
    for boot in 1, 2, 3:
        pages.write_runs("boot.csv", 1, rng)
        pages.fncost("import", "boot.csv", "-o", f"boot{boot}.fnc")
    for name, mean in ("before", 1), ("after", 1.1):
        times = [rng.gauss(mean, 0.01) for _ in range(10)]
        Path(f"{name}.json").write_text(json.dumps({"results": [{"command": "a", "times": times}]}))
    for lkp, mmtests, saved, seconds in (("v6.12", "vanilla", "before", 2), ("v6.13", "patched", "after", 3)):
        for run in range(3):
            Path("stats").write_text(json.dumps({"hackbench.throughput": rng.gauss(1e4 / seconds, 9)}))
            copy("stats", f"lkp/{lkp}/{run}/stats.json")
            Path("output").write_text(f"Each sender will pass 9 messages\nTime: {rng.gauss(seconds, 0.01):.3f}\n")
            copy("output", f"work/log/{mmtests}/iter-{run}/hackbench/logs/hackbench-1-1", f"outputs-{saved}/{run}")
    for name, load in {"before": 1, "after": 11, "other-before": 2, "other-after": 14}.items():
        pages.write_schedstat(name, 1000 * load, [load] * 4)
    pages.write_csv("results.csv", [["commit", "value"]] +
                    [[i, rng.gauss(10 + (i > 9), 0.02)] for i in range(20)])
    copy("results.csv", "tigerbeetle.csv")
    pages.write_csv("calls.csv", [["function", "calls"], ["parse_request", 90], ["kfree", 90]])
    pages.write_recording("events-base.fnc", {}, rng)
    pages.write_recording("events-new.fnc", {pages.SLOWER: 2}, rng)
    Path("trace_stat").mkdir()
    Path("trace_stat/function0").write_text("  Function  Hit  Time  Avg  s^2\n"
                                            "  kfree  10  5.0 us  0.5 us  0.1 us\n")
    compile_program("a.out")
    compile_program("b.out", '-DGROWN="100"')
    copy("a.out", "old/vmlinux", "vmlinux-6.1.0-50-amd64")
    copy("b.out", "vmlinux", "new/vmlinux", "vmlinux-6.1.0-59-amd64")
    Path("bin").mkdir()
    Path("bin/fncost").symlink_to(pages.FNCOST)
    Path("bin/flamegraph.pl").write_text("#!/bin/sh\ngrep -E ';.* [0-9]+$'\n")
    Path("bin/flamegraph.pl").chmod(0o755)


def write_guest_files():
    copy(STAND_INS / "workload.sh", *(f"manual/{name}" for name in
                                      ("bin/hackbench", "bin/make", "files/loadgen")))
    compile_program("manual/files/server")
    copy("manual/files/server", "manual/files/xz")
    copy("/lib/terminfo/x/xterm", "manual/terminfo/x/xterm")


def complaint(example, status, out, err):
    """A verdict's status counts only if a verdict was given. Nothing is to be in colour."""
    judged = re.search(r"^(# )?Verdict: |\"verdict\"", out, re.M) or "--html" in example.text
    if (status == 0 or (judged and status in (1, 125))) and not COLOUR.search(out + err):
        return ""
    return f"{example.where}: {example.text}\nexit status {status}\n{out[-600:]}{err[-900:]}\n"


def run_here(example):
    """On a terminal, where colour would show."""
    env = {**os.environ, "PATH": os.path.abspath("block/bin") + ":/usr/bin:/bin", "SHELL": "/bin/bash",
           "TERM": "xterm"}
    done = subprocess.run(["script", "-qec", script_for(example.text), "/dev/null"], cwd="block",
                          env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    return complaint(example, done.returncode, done.stdout, done.stderr)


def test_commands_that_read():
    Path("files").mkdir()
    os.chdir("files")
    try:
        write_files()
    finally:
        os.chdir("..")
    results = []
    for block in manual.blocks():
        for example in filter(only_reads, block):
            shutil.rmtree("block", ignore_errors=True)
            shutil.copytree("files", "block", symlinks=True, copy_function=os.link)
            results.append(run_here(example))
    print(f"# {len(results)} commands")
    assert len(results) >= 25 and not any(results), "".join(results)
    assert run_here(manual.Example("planted", "fncost compare base.fnc absent.fnc"))
    assert run_here(manual.Example("planted", "tput setaf 1"))


def test_commands_that_measure():
    blocks = {}
    for block in manual.blocks():
        measuring = [example for example in block if not only_reads(example) and not manual.boots_kernels(example)]
        blocks.setdefault(tuple(example.text for example in measuring), measuring)
    del blocks[()]
    blocks["json"] = [manual.Example(subject, text) for subject, text in LIVE_JSON.items()]
    write_guest_files()
    examples = {}
    for number, block in enumerate(blocks.values()):
        Path(f"manual/blocks/{number:03}").mkdir(parents=True)
        for example in block:
            name = f"{len(examples):03}"
            examples[name] = example
            Path(f"manual/blocks/{number:03}/{name}").write_text(for_guest(example.text))
    subprocess.run([manual.TOP / "selftests/vm/run", "--icount", "--cpus", "4", "--timeout", "1800",
                    "--with", "script", "--module", "ext4", "--copy", "manual", "--out", "out",
                    "--copy", STAND_INS / "guest.sh", "--", "./guest.sh"], check=True, stdout=sys.stderr)

    results, keys = [], set()
    for name, example in examples.items():
        status, out, err = (Path(f"out/{name}.{part}").read_text(errors="replace")
                            for part in ("status", "out", "err"))
        results.append(complaint(example, int(status), out, err))
        if example.where in LIVE_JSON and not results[-1]:
            keys |= interface.json_facts(example.where, out)
    print(f"# {len(results) - len(LIVE_JSON)} commands")
    assert len(results) >= 25 and not any(results), "".join(results)
    interface.hold("live-json", keys)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sys.exit(run_tests(globals()))
