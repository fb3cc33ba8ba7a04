#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# guest.sh FUNCTION CALLS: times the loop under each probe, leaving out/NAME.ns for each.
# A probe that fails leaves no file, and the others still run.

function=$1 calls=$2
tracing=/sys/kernel/tracing

loop() {
	getppid_loop "$calls" "out/$1.ns"
}

# with_baseline NAME [PARAMETER]...
with_baseline() {
	name=$1
	shift
	modprobe fncost_baseline "$@" || return
	loop "$name"
	rmmod fncost_baseline
}

with_function_tracer() {
	echo "$function" >$tracing/set_ftrace_filter && echo function >$tracing/current_tracer &&
		loop tracer
	echo nop >$tracing/current_tracer
	echo >$tracing/set_ftrace_filter
}

# with_bpftrace PROBE_TYPE
with_bpftrace() {
	bpftrace -e "$1:$function { @calls = count(); }" \
		-c "/bin/getppid_loop $calls out/$1.ns" >/tmp/bpftrace
	awk -v calls="$calls" '$1 == "@calls:" && $2 >= calls { ok = 1 } END { exit !ok }' \
		/tmp/bpftrace || rm -f "out/$1.ns"
}

# with_fncost NAME [OPTION]...
with_fncost() {
	name=$1
	shift
	fncost stat --json "$@" -- getppid_loop "$calls" "out/$name.ns" >"out/$name.json" ||
		rm -f "out/$name.ns"
}

loop bare
with_baseline empty function="$function"
with_baseline empty-all
with_baseline kretprobe function="$function" timed=1
with_function_tracer
if command -v bpftrace >/dev/null; then
	with_bpftrace kfunc
	with_bpftrace kprobe
fi

modprobe fncost
with_fncost count --count-only --no-direct -f "$function"
with_fncost count-all --count-only --no-direct -f '*'
with_fncost direct --count-only -f "$function"
with_fncost direct-all --count-only -f '*'
with_fncost sample -f "$function"
with_fncost sample-callback --no-direct -f "$function"
with_fncost cpus --count-only --no-direct -f "$function" --cpu 0
with_fncost tree --count-only -f "$function" --tree
# Otherwise a run on 6.1 makes 2,000 switches or 36,000, as chance has it, and takes half as long again.
echo NO_WAKEUP_PREEMPTION >/sys/kernel/debug/sched/features
set -- hackbench -g 1 -l 100
"$@" >out/hackbench-bare.txt
fncost stat -o /dev/null --count-only -- "$@" >out/hackbench-direct.txt
fncost stat --json -o out/stacks.json --count-only --profile-event cpu-clock -- "$@" \
	>out/hackbench-stacks.txt
fncost stat -o /dev/null --count-only --no-direct -- "$@" >out/hackbench-callback.txt
echo WAKEUP_PREEMPTION >/sys/kernel/debug/sched/features
mkdir /sys/fs/cgroup/bench
echo $$ >/sys/fs/cgroup/bench/cgroup.procs
with_fncost cgroup --count-only -f "$function" --cgroup /sys/fs/cgroup/bench

loop bare-again
