#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Turn what guest.sh left in a directory into a table, and judge the targets."""

import argparse
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# File name, label, and the row that it is compared with.
ROWS = [
    ("empty", "empty ftrace callback", "empty"),
    ("direct", "fncost, counting by direct call", "empty"),
    ("count", "fncost, counting by callback", "empty"),
    ("sample", "fncost, counting and default sampling", "empty"),
    ("sample-callback", "fncost, the same by callback", "empty"),
    ("cpus", "fncost, counting on a CPU list", "empty"),
    ("tree", "fncost, counting a process tree", "empty"),
    ("cgroup", "fncost, counting a cgroup", "empty"),
    ("kfunc", "bpftrace kfunc count", "empty"),
    ("kprobe", "bpftrace kprobe count", "empty"),
    ("kretprobe", "kretprobe timing every call", "empty"),
    ("tracer", "function tracer", "empty"),
    ("empty-all", "all functions: empty ftrace callback", "empty-all"),
    ("direct-all", "all functions: fncost, by direct call", "empty-all"),
    ("count-all", "all functions: fncost, by callback", "empty-all"),
]
BPFTRACE_ROWS = {"kfunc", "kprobe"}


@dataclass
class Target:
    label: str
    value: float | None
    limit: float
    at_least: bool = False

    def met(self) -> bool:
        if self.value is None:
            return False
        return self.value >= self.limit if self.at_least else self.value <= self.limit


@dataclass
class Results:
    directory: Path
    function: str
    calls: int

    def loop_ns(self, name: str) -> float | None:
        path = self.directory / f"{name}.ns"
        return float(path.read_text()) if path.exists() else None

    def stat(self, name: str) -> dict[str, Any]:
        if self.loop_ns(name) is None:
            return {}
        return json.loads((self.directory / f"{name}.json").read_text())

    def probe_worked(self, name: str) -> bool:
        """A probe that missed the calls would look cheap."""
        if not (self.directory / f"{name}.json").exists():
            return True
        return any(
            f["name"] == self.function and f["calls"] >= self.calls
            and (not name.startswith("sample") or f["samples"])
            for f in self.stat(name).get("functions", [])
        )

    def calls_per_iteration(self) -> int:
        """Rounding leaves out the calls of the timer and of starting the loop."""
        functions = self.stat("count-all").get("functions", [])
        return sum(round(f["calls"] / self.calls) for f in functions)

    def hackbench_slowdown(self, name: str) -> float | None:
        def seconds(which: str) -> float | None:
            words = (self.directory / f"hackbench-{which}.txt").read_text().split()
            return float(words[words.index("Time:") + 1]) if "Time:" in words else None

        return ratio(seconds(name), seconds("bare"))

    def has_stacks(self) -> bool:
        profile = json.loads((self.directory / "stacks.json").read_text())["profile"]
        return bool(profile) and profile["samples"] > 500

    def added(self, name: str) -> float | None:
        probed, bare = self.loop_ns(name), self.loop_ns("bare")
        if probed is None or bare is None or not self.probe_worked(name):
            return None
        return ratio(probed - bare, self.calls_per_iteration() if name.endswith("-all") else 1)


def ratio(a: float | None, b: float | None) -> float | None:
    return a / b if a is not None and b else None


def show(value: float | None, digits: int) -> str:
    return "-" if value is None else f"{value:.{digits}f}"


def targets(results: Results, x86: bool) -> list[Target]:
    def times(name: str, floor: str) -> float | None:
        return ratio(results.added(name), results.added(floor))

    everything = results.stat("count-all")
    drift = ratio(results.loop_ns("bare-again"), results.loop_ns("bare"))
    counting = [
        Target("counting / empty callback", times("count", "empty"), 1.5),
        Target("the same, on all functions", times("count-all", "empty-all"), 1.5),
    ]
    direct = [
        Target("a direct call", results.added("direct"), 10 if x86 else 20),
        Target("the same, on all functions", results.added("direct-all"), 10 if x86 else 20),
    ]
    if x86:
        direct += [
            Target("a direct call, with default sampling", results.added("sample"), 28),
            Target("hackbench, all counted / bare", results.hackbench_slowdown("direct"), 1.2),
            Target("the same, with stack totals",
                   results.hackbench_slowdown("stacks") if results.has_stacks() else None, 1.3),
        ]
    return direct + (counting if x86 else []) + [
        Target("sampling / empty callback", times("sample-callback", "empty"), 2 if x86 else 2.5),
        Target("kretprobe / sampling", times("kretprobe", "sample-callback"), 6, at_least=True),
        Target("seconds to attach all functions", everything.get("attach_s"), 2),
        Target("seconds to detach them", everything.get("detach_s"), 2),
        Target("to attach them by direct call", results.stat("direct-all").get("attach_s"), 2),
        Target("to detach those", results.stat("direct-all").get("detach_s"), 2),
        Target("drift of the bare loop, %", drift and abs(drift - 1) * 100, 1),
    ]


def print_table(results: Results, x86: bool) -> bool:
    """Returns whether every row was measured."""
    rows = [row for row in ROWS if x86 or row[0] not in BPFTRACE_ROWS]
    print(f"  {'':40}{'added':>8}{'x empty':>9}")
    for name, label, floor in rows:
        added = results.added(name)
        print(f"  {label:40}{show(added, 1):>8}{show(ratio(added, results.added(floor)), 2):>9}"
              + ("  NOT MEASURED" if added is None else ""))
    print(f"  A bare iteration is {show(results.loop_ns('bare'), 0)} instructions and"
          f" {show(results.calls_per_iteration() or None, 0)} traceable calls.")
    print("  With all functions counted, hackbench takes"
          f" {show(results.hackbench_slowdown('direct'), 2)} times as long,"
          f" {show(results.hackbench_slowdown('stacks'), 2)} with stack totals, or"
          f" {show(results.hackbench_slowdown('callback'), 2)} by callback.\n")
    return all(results.added(name) is not None for name, _, _ in rows)


def print_targets(judged: list[Target]) -> bool:
    """Returns whether all were met."""
    for target in judged:
        bound = f"{'>=' if target.at_least else '<='} {target.limit:g}"
        print(f"  {target.label:40}{show(target.value, 2):>8}{bound:>9}"
              f"  {'met' if target.met() else 'MISSED'}")
    return all(target.met() for target in judged)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("arch")
    parser.add_argument("function")
    parser.add_argument("calls", type=int)
    args = parser.parse_args()
    results = Results(args.directory, args.function, args.calls)
    x86 = args.arch == "amd64"

    complete = print_table(results, x86)
    return 0 if print_targets(targets(results, x86)) and complete else 1


if __name__ == "__main__":
    sys.exit(main())
