#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In a guest: records hackbench as it is, and with 3% of its time planted in each function given.
set -eu

job() {
	echo "$*" >/dev/fncost_fixture
}

modprobe fncost_fixture

# The kprobe that carries the delay is part of it.
getppid_loop 10000 bare.ns
job plant 1 2 __task_pid_nr_ns
sleep 1 # until the kernel has turned its breakpoint into a jump
getppid_loop 10000 planted.ns
job uproot
kprobe_ns=$(awk '{ ns[NR] = $1 } END { print ns[2] - ns[1] }' bare.ns planted.ns)

fncost record -o out/plant-none.fnc -r 12 --survey-runs 12 -- hackbench -g 1 -f 8 -l 40 -s 1000
fncost report --json -o report.json out/plant-none.fnc

for function; do
	ns=$(jq --arg name "$function" --argjson kprobe_ns "$kprobe_ns" '
		0.03e9 * .phases.bare.mean_s / (.functions[] | select(.name == $name) | .calls) |
		[. - $kprobe_ns, 2] | max | round' report.json)
	job plant 1 "$ns" "$function"
	fncost record -o "out/plant-$function.fnc" --like out/plant-none.fnc
	job uproot
done
