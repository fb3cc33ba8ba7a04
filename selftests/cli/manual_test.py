#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0
"""The manual agrees with --help, and its links lead somewhere. slow/manual_test.py runs it."""
import contextlib
import re
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "harness"))
import interface
import manual
from ktap import run_tests

README, *CHAPTERS = manual.PAGES
NAMES = {page.stem for page in CHAPTERS}
BUILT = ("user/fncost", "kmod/fncost.ko")


def test_planted_mistakes_are_found():
    for text, wrong in {"fncost comapre a b": ["comapre"], "fncost sched dif a b": ["dif"],
                        "fncost compare BASE NEW [--treshold PCT] [-o FILE]": ["--treshold"],
                        "fncost stat -Z -- make -j8": ["-Z"]}.items():
        assert manual.unknown_words(text) == wrong, text


def test_commands_and_options_are_in_the_help():
    wrong = [(*mention, words) for mention in manual.mentions()
             if (words := manual.unknown_words(mention.text))]
    assert not wrong, wrong


def test_no_example_is_overlooked():
    found = {example.where for block in manual.all_blocks() for example in block}
    start = re.compile(rf" +(\$ )?(sudo )?fncost ({'|'.join(manual.commands())})\b")
    for page in manual.PAGES:
        for number, line in enumerate(page.read_text(encoding="utf-8").split("\n"), 1):
            assert not start.match(line) or f"{page.name}:{number}" in found, (page.name, line)


def test_every_page_is_listed():
    index = README.parent.joinpath("Documentation/index.rst").read_text(encoding="utf-8")
    readme = README.read_text(encoding="utf-8")
    for listed in (re.findall(r"^   ([\w-]+)$", index, re.M),
                   re.findall(r"\(Documentation/([\w-]+)\.rst", readme)):
        assert set(listed) == NAMES - {"index"}, set(listed) ^ NAMES - {"index"}


def test_links_and_paths_exist():
    for page in manual.PAGES:
        text = page.read_text(encoding="utf-8")
        for name in re.findall(r":doc:`(?:[^`]*<)?([^`>]*)>?`", text):
            assert name in NAMES, (page.name, name)
        for path in re.findall(r"[`(]((?:selftests|user|uapi|kmod|Documentation)/[a-z0-9_./-]*)[`) ]", text):
            assert path in BUILT or any(manual.TOP.glob(path.rstrip("/") + "*")), (page.name, path)


def test_pages_that_the_sources_name_exist():
    named = subprocess.check_output(["grep", "-rIoE", r"Documentation/[a-z-]+\.rst", "Makefile", "kmod",
                                     "selftests", "uapi", "user"], cwd=manual.TOP, text=True)
    wrong = [line for line in named.splitlines() if Path(line).stem not in NAMES]
    assert not wrong, wrong


def test_the_sql_example_runs():
    text = manual.TOP.joinpath("Documentation/files.rst").read_text(encoding="utf-8")
    name, query = re.search(r'sqlite3 (\S+) "([^"]+)"', text).groups()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        interface.unpack_demo()
        with contextlib.closing(sqlite3.connect(name)) as db:
            assert len(db.execute(query).fetchall()) == 10


if __name__ == "__main__":
    sys.exit(run_tests(globals()))
