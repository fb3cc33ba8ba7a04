#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Lets "record" select functions for hackbench, and then samples those with two events.
set -e

# record LOOPS OPTION...
record() {
	loops=$1
	shift
	fncost record "$@" --param "loops=$loops" -- hackbench -g 1 -f 10 -l '{loops}'
}

record 20,40,60,80 -o out/selection.fnc -r 8
selected=$(fncost model --select all --json out/selection.fnc | jq -r '[.functions[].name] | join(",")')
record 20,40,60,80 -o out/short.fnc -r 8 -f "$selected" -e cycles,instructions
record 1000 -o out/sampled.fnc -r 3 --warmup 0 -f "$selected" -e cycles,instructions
fncost report --json -o out/short.json out/short.fnc
fncost report --json -o out/report.json out/sampled.fnc
