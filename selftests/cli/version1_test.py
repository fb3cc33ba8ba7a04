#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""Every fncost reads the recordings in selftests/recordings, which are of format version 1.

They are from "make demo", and must never be made again. To keep them small, the dilation runs,
all but five survey runs and the functions that never ran were deleted, and the ids renumbered.
"""
import contextlib
import json
import os
import sqlite3
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
from interface import unpack_demo
from ktap import run_tests
from pages import fncost


def result(*args, status=0):
    return json.loads(fncost(*args, "--json", status=status))


def query(sql):
    with contextlib.closing(sqlite3.connect("base.fnc")) as db:
        return db.execute(sql).fetchone()[0]


def test_they_are_version_1():
    assert (query("PRAGMA application_id"), query("PRAGMA user_version")) == (0x666e6373, 1)


def test_report_agrees_with_the_tables():
    report = result("report", "base.fnc")
    kfree, = (function for function in report["functions"] if function["name"] == "kfree")
    assert (report["runs"], kfree["calls"], kfree["samples"]) == (30, 9424.4, 415)
    assert report["boots"][0]["kernel"] == "6.12.122+deb12-amd64"
    assert report["lost"] == query("SELECT sum(lost) FROM losses")
    stored_ns = query("SELECT avg(ns_per_call) FROM profile WHERE name = 'kfree'")
    assert abs(kfree["ns_per_call"] / stored_ns - 1) < 0.05


def test_init_on_free_is_to_blame():
    found = result("compare", "base.fnc", "new.fnc", "--same-boot", status=1)
    assert found["verdict"] == "regression" and 4 < found["change_pct"] < 8
    assert {cause["function"] for cause in found["causes"][:2]} == {"kmem_cache_free", "kfree"}
    assert [difference["key"] for difference in found["differences"]] == ["cmdline"]


def test_scheduler_statistics_are_read():
    cpu, = result("sched", "report", "base.fnc")["cpus"]
    assert cpu["pcount"] == query("SELECT sum(pcount) FROM sched_cpus JOIN runs ON id = run "
                                  "WHERE phase = 'model'")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        unpack_demo()
        sys.exit(run_tests(globals()))
