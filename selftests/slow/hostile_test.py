#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Every command that reads a recording, on damaged and hostile ones, under a memory cap."""
import os
import random
import re
import resource
import shutil
import sqlite3
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

CAP_MIB = int(os.environ.get("CAP_MIB", 256))  # 0 for a sanitized tool
CPU_SECONDS = 20
SOUND = "".join(Path("selftests", name).read_text()
                for name in ("unit/recording-v1.sql", "fuzz/recording.sql"))

ANALYSES = [
    "report bad", "report --folded bad", "report --per-cpu --json bad", "model bad",
    "compare bad good", "compare --json good bad", "diagnose good bad", "diagnose bad good",
    "layout good bad", "layout good good --profile bad", "history good bad good",
    "export bad", "export --format counters bad", "import bad -o out",
    "merge --force good bad -o out", "sched report bad", "sched diff good bad",
]
RECORDERS = [
    "check bad", "check good --bad bad", "record --like bad -o out", "record --append -o bad",
    "top --batch --baseline bad", "daemon --config /dev/null --state bad",
]


def count(first, last):
    return (f" WITH RECURSIVE up(i) AS (SELECT {first} UNION ALL SELECT i + 1 FROM up "
            f"WHERE i < {last})")


FUNCTIONS = count(3, 19999) + "INSERT INTO functions SELECT i, 'f' || i, NULL, NULL, NULL, 0 FROM up;"
RUNS = count(24, 20000) + "INSERT INTO runs SELECT i, 'model', 0, 0, 1, 1, 1, 0, 0, 0 FROM up;"
TOO_MUCH = "far more than the file's size"


def names(kind, last):
    return count(1, last) + f"INSERT INTO lists SELECT '{kind}_names', i, 'x' || i FROM up;"


def shared_pages(data):
    """Four levels of pages whose 400 children are all one page: 25 billion rows of sched_tasks."""
    with sqlite3.connect("bad") as db:
        root, = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'sched_tasks'").fetchone()
    db.close()
    size, first = 4096, len(data) // 4096 + 1

    def interior(child):
        cells = range(size - 5 * 400, size, 5)
        head = struct.pack(">BHHHBI400H", 5, 0, 400, cells[0], 0, child, *cells)
        return head.ljust(cells[0], b"\0") + struct.pack(">IB", child, 1) * 400

    data += b"".join(interior(first + i) for i in (1, 2, 3)) + data[(root - 1) * size:root * size]
    data[(root - 1) * size:root * size] = interior(first)
    data[28:32] = struct.pack(">I", len(data) // size)
    return data


# SQL, or a function of the file's bytes; and what the error has to say.
CASES = {
    "cut_at_a_page": (lambda data: data[:len(data) // 8192 * 4096], "damaged"),
    "cut_within_a_page": (lambda data: data[:-100], "cut short"),
    "only_a_header": (lambda data: data[:100], "damaged"),
    "overwritten": (lambda data: data[:8192] + b"\x55" * (len(data) - 8192), "damaged"),
    "shared_pages": (shared_pages, TOO_MUCH),
    "newer_format": ("PRAGMA user_version = 3", "use a newer fncost"),
    "newer_phase": ("UPDATE runs SET phase = 'later'", "needs a newer fncost"),
    "huge_range": ("UPDATE probe_ranges SET last = 4e9", "bad last"),
    "huge_cpu": ("UPDATE sched_cpus SET cpu = 4e9", "bad cpu"),
    "many_ranges": (FUNCTIONS + count(2, 6000) + "INSERT INTO probe_sets SELECT i FROM up;"
                    "INSERT INTO probe_ranges SELECT id, 0, 19999 FROM probe_sets WHERE id > 1",
                    TOO_MUCH),
    "runs_by_functions": (FUNCTIONS + RUNS + "UPDATE probe_ranges SET last = 19999 WHERE probe_set = 0",
                          TOO_MUCH),
    "runs_by_parameters": (names("param", 3000) + RUNS, TOO_MUCH),
    "runs_by_metrics": (names("metric", 3000) + RUNS, TOO_MUCH),
    "many_events": (names("event", 50000).replace("SELECT 1 ", "SELECT 2 "), "table lists"),
    "many_boots": (count(1, 100000) + "INSERT INTO boots SELECT i, i FROM up", "table boots"),
    "huge_string": ("UPDATE facts SET value = hex(zeroblob(5e6))", "far too long"),
    "huge_blob": ("UPDATE samples SET histogram = zeroblob(4e6)", "far too long"),
    "huge_definition": (f"CREATE TABLE t (a DEFAULT '{'x' * 100000}')", "damaged"),
    "generated_column": ("ALTER TABLE facts DROP value; "
                         "ALTER TABLE facts ADD value AS (printf('%.*c', 9e8, 'x'))", "computed column"),
    "long_default": (FUNCTIONS + "ALTER TABLE functions DROP module; "
                     f"ALTER TABLE functions ADD module DEFAULT '{'x' * 50000}'", "computed column"),
    "endless_view": ("DROP TABLE meta; CREATE VIEW meta AS" + count(0, "9e18") +
                     "SELECT i key, i value FROM up", "damaged"),
    "virtual_table": ("DROP TABLE meta; CREATE VIRTUAL TABLE meta USING fts5(key, value)", "damaged"),
    "escape_in_an_error": ("PRAGMA writable_schema = ON; UPDATE sqlite_master "
                           "SET name = char(27) || '[2J', sql = 'CREATE' WHERE name = 'meta'", "damaged"),
}

# Values that a reader accepts, though no recorder would write them.
EXTREMES = [None, 0, 1, -1, 2**52, 2**63 - 1, 1e-320, 1e-30, 1e30, 1.7e308, -1.7e308, "", "\x1b[2J"]


def confine():
    """As an ordinary user, no command can go on to load the module."""
    if CAP_MIB:
        resource.setrlimit(resource.RLIMIT_AS, (CAP_MIB << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS,) * 2)
    if not os.geteuid():
        os.setuid(65534)


def fncost(command):
    Path("out").unlink(missing_ok=True)
    done = subprocess.run(["./fncost", *command.split()], stdin=subprocess.DEVNULL, check=False,
                          capture_output=True, preexec_fn=confine, timeout=600)
    said = " ".join(done.stderr.decode().split())
    assert done.returncode in (0, 1, 2, 125, 128), f"{command}: {done.returncode}: {said}"
    assert "out of memory" not in said, f"{command}: {said}"
    # CSV is for other programs, and keeps names as they are.
    shown = done.stderr + (b"" if command.startswith("export") else done.stdout)
    assert b"\x1b" not in shown, f"{command} printed an escape"
    return done.returncode, said


def plant(sql=""):
    shutil.copy("good", "bad")
    # It has to be trusted, or the commands that record would stop at that.
    os.chmod("bad", 0o644)
    os.chown("bad", os.geteuid() or 65534, -1)
    db = sqlite3.connect("bad", isolation_level=None)
    db.executescript("PRAGMA synchronous = OFF;" + sql)
    return db


def sound_file_is_analysed():
    plant().close()
    for command in ANALYSES:
        status, said = fncost(command)
        assert status in (0, 125) or "same runs" in said, f"{command}: {said}"


def is_refused(damage, complaint):
    plant("" if callable(damage) else damage).close()
    if callable(damage):
        Path("bad").write_bytes(damage(bytearray(Path("bad").read_bytes())))
    before = Path("bad").read_bytes()
    for command in ANALYSES + RECORDERS:
        status, said = fncost(command)
        assert status in (2, 128) and re.search(f"bad.*{complaint}", said), f"{command}: {said}"
    assert Path("bad").read_bytes() == before


def extreme_values_are_survived():
    rng, accepted, faults = random.Random(int(os.environ.get("FUZZ_SEED", 1))), 0, []
    with sqlite3.connect("good") as db:
        columns = db.execute("SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c "
                             "WHERE m.type = 'table' AND NOT pk AND c.name NOT GLOB '*event[1-5]*' "
                             "AND c.name NOT GLOB '*:*'").fetchall()
    while accepted < int(os.environ.get("TRIALS", 100)):
        db, edits = plant(), []
        for table, column in rng.sample(columns, 3):
            edits.append((f'UPDATE {table} SET "{column}" = ?', rng.choice(EXTREMES)))
            db.execute(edits[-1][0], edits[-1][1:])
        db.close()
        if "damaged" in fncost("export bad")[1]:
            continue
        accepted += 1
        for command in ANALYSES:
            try:
                fncost(command)
            except AssertionError as fault:
                faults.append(f"{edits}: {str(fault)[:400]}")
    assert not faults, "\n".join(faults)


def main():
    tests = [("sound_file_is_analysed", sound_file_is_analysed, ())]
    tests += [(name, is_refused, case) for name, case in CASES.items()]
    tests += [("extreme_values_are_survived", extreme_values_are_survived, ())]
    tests = [test for test in tests if test[0] in sys.argv[1:] or not sys.argv[1:]]
    failed = False
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    print(f"KTAP version 1\n1..{len(tests)}")
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(os.environ.get("FNCOST", "user/fncost"), f"{scratch}/fncost")
        os.chdir(scratch)
        os.chmod(".", 0o777)
        sqlite3.connect("good").executescript("PRAGMA page_size = 4096;" + SOUND).connection.close()
        for number, (name, test, arguments) in enumerate(tests, 1):
            try:
                test(*arguments)
                print(f"ok {number} {name}", flush=True)
            except AssertionError as fault:
                print(re.sub("(?m)^", "# ", str(fault)), f"not ok {number} {name}", sep="\n")
                failed = True
    return failed


sys.exit(main())
