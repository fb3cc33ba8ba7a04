#!/usr/bin/python3
# SPDX-License-Identifier: GPL-2.0
"""Print the mean F1 of "fncost history" on the Turing Change Point Dataset.

Usage: tcpd_score.py FNCOST DIRECTORY

The measure is van den Burg and Williams's: row 0 counts as a change, a match
is within 5 rows, precision is against all annotators together, and recall is
the mean over them.
"""
import collections
import csv
import json
import statistics
import subprocess
import sys

MARGIN = 5


def matches(truth, found):
    unused = set(found)
    for row in sorted(truth):
        near = [(abs(row - other), other) for other in unused if abs(row - other) <= MARGIN]
        if near:
            unused.remove(min(near)[1])
    return len(found) - len(unused)


def f1(annotators, found):
    precision = matches(set().union(*annotators), found) / len(found)
    recall = statistics.mean(matches(truth, found) / len(truth) for truth in annotators)
    return 2 * precision * recall / (precision + recall)


def main(fncost, directory):
    labels = collections.defaultdict(list)
    with open(f"{directory}/annotations.csv", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            rows = row["change_points"].replace(";", " ").split()
            labels[row["series"]].append({0, *map(int, rows)})
    scores = []
    for name, annotators in labels.items():
        report = subprocess.check_output([fncost, "history", "--json", f"{directory}/{name}.csv"])
        found = {0, *(change["index"] for change in json.loads(report)["changes"])}
        scores.append(f1(annotators, found))
    print(f"{statistics.mean(scores):.3f}")


main(*sys.argv[1:])
