#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In a guest: records each WORKLOAD with fncost and with perf, as SIDE, and times both.
# usage: commits-guest.sh SIDE WORKLOAD...
set -eu

side=$1
shift

# timed TOOL COMMAND...
timed() {
	tool=$1
	shift
	began=$(cut -d' ' -f1 /proc/uptime)
	"$@"
	echo "$began $(cut -d' ' -f1 /proc/uptime)" >"out/$workload-$side.$tool-time"
}

for workload; do
	if [ "$side" = base ]; then
		timed fncost fncost record -o "out/$workload-base.fnc" -- workloads "$workload"
	else
		timed fncost fncost record -o "out/$workload-$side.fnc" --like "$workload-base.fnc"
	fi
	timed perf perf record -q -B -N --no-bpf-event -e cpu-clock -F 10000 -a \
		-o "out/$workload-$side.perf" -- sh -c "for i in \$(seq 40); do workloads $workload; done"
	perf report -i "out/$workload-$side.perf" -q --sort symbol -F period,symbol \
		>"out/$workload-$side.flat"
	rm "out/$workload-$side.perf"
done
