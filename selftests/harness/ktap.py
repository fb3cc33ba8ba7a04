# SPDX-License-Identifier: GPL-2.0
"""KTAP for a Python script."""
import traceback


class Skip(Exception):
    """A test raises this, with the reason, if it cannot run here."""


def run_tests(names, *args):
    """Call each test_* function in the dictionary with the arguments. Returns the exit status."""
    tests = [(name[5:], test) for name, test in names.items() if name.startswith("test_")]
    failures = 0
    print(f"KTAP version 1\n1..{len(tests)}")
    for number, (name, test) in enumerate(tests, 1):
        result = f"ok {number} {name}"
        try:
            test(*args)
        except Skip as reason:
            result += f" # SKIP {reason}"
        except Exception:
            print("".join(f"# {line}\n" for line in traceback.format_exc().splitlines()), end="")
            result = "not " + result
            failures += 1
        print(result, flush=True)
    return 1 if failures else 0
