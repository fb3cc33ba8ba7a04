#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Lets "record" select functions for hackbench, and then samples those with two events.
set -e

record() {
	fncost record "$@" --param loops=20,40,60,80 -- hackbench -g 1 -f 10 -l '{loops}'
}

record -o out/selection.fnc -r 8
selected=$(fncost model --select all --json out/selection.fnc | jq -r '[.functions[].name] | join(",")')
record -o out/sampled.fnc -r 8 -f "$selected" -e cycles,instructions
fncost report --json -o out/report.json out/sampled.fnc
