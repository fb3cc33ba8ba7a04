# SPDX-License-Identifier: GPL-2.0
"""The commands that the manual and --help show, and the options that --help describes."""
import functools
import re
import shlex
from collections import namedtuple
from pathlib import Path

from pages import fncost

TOP = Path(__file__).resolve().parents[2]
PAGES = [TOP / "README.md", *sorted(TOP.glob("Documentation/*.rst"))]
CALL = re.compile(r"(?:^|(?<=\s))fncost ([a-z-]\S*)(?: ([a-z]+))?")
# What starts a command without changing it.
LAUNCHER = re.compile(r"^(\$ )?(sudo |exec |selftests/vm/run .*? -- )?")
PLACEHOLDER = re.compile(r"[ \[](BASE|NEW|FILE|COMMAND|OPTION|PATTERN|GLOB)\b(?!=)")

Example = namedtuple("Example", "where text")


@functools.cache
def help_of(command):
    return fncost(command, "--help")


@functools.cache
def commands():
    return re.findall(r"^  ([a-z]+) ", fncost("--help"), re.M)


def actions(command):
    """Such as "record" and "diff" of "sched"."""
    return re.findall(rf"^(?:Usage:)? +fncost {command} ([a-z]+) ", help_of(command), re.M)


def options(command):
    """Each spelling, and whether it needs a value. Those that only the prose names do."""
    text = help_of(command).split("\nExample")[0]
    found = {name: True for line in re.findall(r"^-\w, .*", text, re.M)
             for name in re.findall(r"--?[a-z][a-z-]*|-[A-Z]", line)}
    for short, long, value in re.findall(r"^ {2,6}(?:(-\w), )?(--?[a-zA-Z][a-z-]*)( [A-Z])?", text, re.M):
        found.update(dict.fromkeys(filter(None, (short, long)), bool(value)))
    return found


def examples_in(text, where, first_line):
    for match in re.finditer(r"(?:.*\\\n)*.*\n?", text):
        line = re.sub(r"\s*\\\n\s*", " ", match[0]).strip()
        line = LAUNCHER.sub("", re.sub(r"(^|\s+)# .*", "", line))
        if CALL.search(line):
            # An odd quote ends the script that the command is in.
            line = line.removesuffix("'") if line.count("'") % 2 else line
            number = first_line + text.count("\n", 0, match.start())
            yield Example(f"{where}:{number}", line)


def code_blocks(page):
    text = page.read_text(encoding="utf-8")
    if page.suffix == ".md":
        pattern = r"\n\n(?P<code>(?:    .*\n|\n)+)"
    else:
        pattern = r"^( *)(?:(?!\.\. )\S.*)?::\n\n(?P<code>(?:\1 .*\n|\n)+)"
    for match in re.finditer(pattern, text, re.M):
        yield match["code"], page.name, 1 + text.count("\n", 0, match.start("code"))


def all_blocks():
    for page in PAGES:
        for block in code_blocks(page):
            yield list(examples_in(*block))
    for command in commands():
        text = re.split(r"\nExamples?:", help_of(command))[1]
        yield list(examples_in(text, f"{command} --help", 1))


def boots_kernels(example):
    return CALL.search(example.text)[1] in ("ab", "bisect")


def blocks():
    """Lists of examples that can be typed, one after the other."""
    runnable = ([example for example in block if not PLACEHOLDER.search(example.text)]
                for block in all_blocks())
    return [block for block in runnable if block]


def mentions():
    """Every example and synopsis, and the commands within sentences."""
    for block in all_blocks():
        yield from block
    for page in PAGES:
        for text in re.findall(r"`(?:sudo )?(fncost [^`]+)`", page.read_text(encoding="utf-8")):
            yield Example(page.name, " ".join(text.split()))


def unknown_words(text):
    """The command, action or options in @text that --help lacks."""
    call = CALL.search(text)
    command, action = call.groups()
    if command not in commands():
        return [] if command in ("--help", "--version", "help", "version") else [command]
    if action and actions(command) and action not in actions(command):
        return [action]
    words = shlex.split(re.split(r"[ \[]-- | \| ", text[call.start():])[0])
    given = (re.match(r"\[?(--?[a-zA-Z][a-z-]*)", word) for word in words)
    return [match[1] for match in given if match and match[1] not in {*options(command), "--help"}]
