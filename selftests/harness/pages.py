# SPDX-License-Identifier: GPL-2.0
"""Inputs with planted answers for every command that writes a page, all under awkward names."""
import contextlib
import csv
import os
import random
import sqlite3
import subprocess
from pathlib import Path

FNCOST = os.path.abspath(os.environ.get("FNCOST", "user/fncost"))

# A formula, markup, a format and a terminal's command at once. It suits a symbol and a file name.
ODD = "=1+1\"'><img>&amp;]]><!--<script>%s\x1b[2J\u202e"
SHOWN = ODD.replace("\x1b", "\\x1b").replace("\u202e", "\\xe2\\x80\\xae")
SLOWER, FASTER = ODD + "slower", "faster"
FUNCTIONS = ["top", SLOWER, FASTER] + [f"leaf{i}" for i in range(9)]

# The arguments and the exit status. Each shows an odd name.
COMMANDS = {
    "report": (["report", ODD + "base.fnc"], 0),
    "model": (["model", "base.csv", "--predict", "new.csv"], 0),
    "compare": (["compare", ODD + "base.fnc", "new.fnc"], 1),
    "compare-runs": (["compare", "base.csv", "new.csv"], 1),
    "diagnose": (["diagnose", ODD + "base.fnc", "new.fnc"], 1),
    "sched-report": (["sched", "report", ODD + "before", "even"], 0),
    "sched-tasks": (["sched", "report", ODD + "base.fnc"], 0),
    "sched-diff": (["sched", "diff", ODD + "before", "even", ODD + "before", "uneven"], 0),
    "layout": (["layout", "a.map", "b.map", "--profile", "hot.csv", "--icache", "4K,2,64",
                "--suggest"], 0),
    "history": (["history", "series.csv"], 0),
}


def fncost(*args, status=0):
    done = subprocess.run([FNCOST, *args], capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == status, f"{args!a} gave {done.returncode}: {done.stderr}"
    return done.stdout + done.stderr * (status in (2, 128))


def write_csv(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def write_recording(path, factors, rng):
    """Function i takes i + 1 us a call, times its factor. "top" calls all the others."""
    rows = [["run", "function", "calls", "time_ns", "instructions", ODD + "event"]]
    for run in range(10):
        for i, name in enumerate(FUNCTIONS):
            ns = 1e6 * (i + 1) * factors.get(name, 1)
            rows.append([f"{ODD}{run}", name, 1000,
                         *(round(n * rng.gauss(1, 0.002)) for n in (ns, ns, 1e4))])
    write_csv("counters.csv", rows)
    fncost("import", "counters.csv", "-o", path)
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.executemany("INSERT INTO lists SELECT ?1, count(*), ?2 FROM lists WHERE list = ?1",
                       [("command", f"</pre></title>{ODD}"), ("notes", f"</li>{ODD}")])
        db.execute("INSERT OR REPLACE INTO facts VALUES (0, 'cmdline', ?)", [ODD + path])
        db.execute("INSERT INTO edges SELECT run, cpu, 0, function, 1000, cpu_ns_sum, 0, 0 "
                   "FROM samples WHERE function > 0")


def add_scheduler(path, wait_ns):
    """Give each run a CPU, a task, and 90 quick and 10 slow wake-ups."""
    fields = "balanced failed imbalance".split() + [f"imbalance_{kind}" for kind in (
        "load", "util", "task", "misfit")] + "count gained hot_gained nobusyq nobusyg".split()
    domain = [f"{idle}_lb_{field}" for idle in ("busy", "idle", "newidle") for field in fields]
    domain += """alb_count alb_failed alb_pushed sbe_count sbe_balanced sbe_pushed sbf_count
        sbf_balanced sbf_pushed ttwu_wake_remote ttwu_move_affine ttwu_move_balance""".split()
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.executescript(f"""
            CREATE TABLE sched_runs AS SELECT id run, 17 version, 100 jiffies FROM runs;
            CREATE TABLE sched_cpus AS SELECT id run, 0 cpu, 0 core, 0 package, 0 node, 0 partial,
                0 yld_count, 0 array_exp, 200 sched_count, 50 sched_goidle, 100 ttwu_count,
                100 ttwu_local, 70000000 rq_cpu_time, {wait_ns} + id run_delay, 150 pcount FROM runs;
            CREATE TABLE sched_domains (run, cpu, level, name, mask, partial, {", ".join(domain)});
            CREATE TABLE sched_tasks AS SELECT id run, 7 tid, 7 pid, '<img>' || char(27) comm,
                1000 run_ns, 10 wait_ns, 1 voluntary_switches, 2 involuntary_switches, 0 migrations
                FROM runs;
            CREATE TABLE sched_wakeups AS SELECT id run, 0 cpu, column1 low_ns, 2 * column1 high_ns,
                column2 wakeups, column1 * column2 sum_ns
                FROM runs, (VALUES (4096, 90), (1048576, 10));""")


def write_runs(path, factor, rng):
    rows = [["time", ODD + "work", "other", f"metric:{ODD}"]]
    for _ in range(24):
        calls, others = rng.randint(1000, 9000), rng.randint(1000, 9000)
        time = factor * (4e-5 * calls + 1e-5 * others) * rng.gauss(1, 0.005)
        rows.append([time, calls, others, rng.gauss(50, 1)])
    write_csv(path, rows)


def write_schedstat(path, jiffies, loads):
    """Every count of a CPU is in proportion to its load."""
    lines = ["version 17", f"timestamp {jiffies}"]
    for cpu, load in enumerate(loads):
        lines.append(f"cpu{cpu} " + " ".join(str(load * n) for n in
                                             (0, 0, 900, 300, 500, 200, 10**8, 10**7, 600)))
        balance = [100, 80, 5, 9, 0, 0, 0, 15, 0, 0, 0] * 3 + [0] * 9 + [300, 100, 0]
        lines.append("domain0 MC f " + " ".join(str(load * n) for n in balance))
    Path(path).write_text("\n".join(lines) + "\n")


def write_map(path, size):
    """With a size of 1536 the three hot functions are 2K apart, or a multiple of that."""
    sizes = [(SLOWER, 128), ("cold1", 2432), (ODD + "grew", size), ("hot2", 128), ("cold2", 1920),
             ("hot3", 128), ("last", 64)]
    address, lines = 0xffffffff81000000, []
    for name, size in [("_stext", 0), *sizes, ("_etext", 0)]:
        lines.append(f"{address:x} T {name}\n")
        address += size
    Path(path).write_text("".join(lines), encoding="utf-8")


def write_inputs():
    """In the current directory."""
    rng = random.Random(1)
    write_recording(ODD + "base.fnc", {}, rng)
    write_recording("new.fnc", {SLOWER: 6, FASTER: 0.5}, rng)
    add_scheduler(ODD + "base.fnc", 10**6)
    add_scheduler("new.fnc", 2 * 10**6)
    write_runs("base.csv", 1, rng)
    write_runs("new.csv", 1.1, rng)
    write_schedstat(ODD + "before", 1000, [1, 1, 1, 1])
    write_schedstat("even", 2000, [11, 11, 6, 11])
    write_schedstat("uneven", 2000, [11, 21, 6, 2])
    write_map("a.map", 1024)
    write_map("b.map", 1536)
    write_csv("hot.csv", [["function", "calls"], [SLOWER, 1000], ["hot2", 1000], ["hot3", 1000]])
    write_csv("series.csv", [["build", ODD + "[s lower]"]] +
              [[f"{ODD}{i}", (12 if i >= 20 else 10) * rng.gauss(1, 0.003)] for i in range(30)])


def write_pages():
    """NAME.html for each of COMMANDS."""
    write_inputs()
    for name, (args, status) in COMMANDS.items():
        assert not fncost(*args, "--html", "-o", f"{name}.html", status=status)
