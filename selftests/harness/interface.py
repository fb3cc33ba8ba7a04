# SPDX-License-Identifier: GPL-2.0
"""selftests/interface.list: what scripts may rely on. A line is a kind, a subject and a fact."""
import json
import lzma
import re
import sys
from pathlib import Path

SELFTESTS = Path(__file__).resolve().parents[1]
LIST = SELFTESTS / "interface.list"
FILES_PAGE = SELFTESTS.parent / "Documentation/files.rst"
# Objects whose keys are data.
MAPS = {"events", "self_events", "events_error", "self_events_error", "params"}


def unpack_demo():
    """base.fnc and new.fnc, in the current directory."""
    for name in "base.fnc", "new.fnc":
        Path(name).write_bytes(lzma.decompress((SELFTESTS / f"recordings/{name}.xz").read_bytes()))


def keys(value, holder=""):
    """Each key after that of the object which holds it, as in "causes[].function"."""
    if isinstance(value, list):
        for item in value:
            yield from keys(item, holder + "[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            yield f"{holder}.{key}".lstrip(".")
            if key not in MAPS or not isinstance(item, dict):
                yield from keys(item, key)


def documented_words():
    literals = re.findall(r"``(.+?)``", FILES_PAGE.read_text(), re.S)
    return set(re.findall(r"\w+", " ".join(literals)))


def json_facts(subject, text):
    """Only those that the manual names. The actions of sched share theirs."""
    words = documented_words()
    subject = re.sub("^sched-.*", "sched", subject)
    return {f"{subject} {key}" for key in keys(json.loads(text))
            if words.issuperset(re.findall(r"\w+", key))}


def hold(kind, facts):
    """Every listed fact of @kind is among @facts. With --update, the others are appended."""
    listed = {line.removeprefix(kind + " ") for line in LIST.read_text().splitlines()
              if line.startswith(kind + " ")}
    facts = set(facts)
    if "--update" in sys.argv:
        with LIST.open("a") as file:
            file.writelines(f"{kind} {fact}\n" for fact in sorted(facts - listed))
    else:
        assert listed, f"{LIST.name} has no line of the kind {kind}"
        if facts - listed:
            print(f"# {len(facts - listed)} new of the kind {kind}; --update lists them")
    assert listed <= facts, "gone or changed:\n" + "\n".join(sorted(listed - facts))
