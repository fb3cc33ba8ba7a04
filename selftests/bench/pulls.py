#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Turn the lines of pull_cost into a table, and judge the targets."""

import sys
from collections import defaultdict
from pathlib import Path

sys.dont_write_bytecode = True
from report import Target, print_targets

LABELS = {
    "counted": "module, counted",
    "sampled": "module, sampled",
    "simulated-default": "simulated, counted",
    "simulated-cpu": "simulated, --threads=cpu",
    "simulated-sampled": "simulated, sampled",
}
# Linear growth gives 4, and quadratic 16.
MAX_GROWTH = 5

# By CPUs and functions.
Figures = dict[tuple[int, int], float]


def growth(label: str, costs: Figures) -> list[Target]:
    return [
        Target(f"{label}: 4 x CPUs", costs[1024, 5000] / costs[256, 5000], MAX_GROWTH),
        Target(f"{label}: 4 x functions", costs[1024, 5000] / costs[1024, 1250], MAX_GROWTH),
    ]


def mib_per_cpu(memory: Figures) -> float | None:
    small, large = min(memory), max(memory)
    if memory[large] <= memory[small]:
        return None
    return (memory[large] - memory[small]) / (large[0] - small[0]) / 2**20


def main() -> int:
    figures: dict[str, Figures] = defaultdict(dict)
    for line in Path(sys.argv[1]).read_text().splitlines():
        what, cpus, functions, value = line.split()
        figures[what][int(cpus), int(functions)] = float(value)

    targets = [Target("survey: MiB of kernel memory a CPU", mib_per_cpu(figures["memory"]), 4)]
    print(f"  {'':28}{'CPUs':>6}{'functions':>11}{'cost':>12}")
    for what, label in LABELS.items():
        for size, cost in sorted(figures[what].items()):
            print(f"  {label:28}{size[0]:6}{size[1]:11}{cost / 1000:12,.0f}")
        if what.startswith("simulated"):
            targets += growth(label, figures[what])
    print()
    return 0 if print_targets(targets) else 1


if __name__ == "__main__":
    sys.exit(main())
