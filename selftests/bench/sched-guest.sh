#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Prints "NAME INSTRUCTIONS": of one round of switch_loop, under each of several tools.
set -e
# Just over 5 seconds, so that it holds a reading of /proc/schedstat and all that a run does once.
WHOLE=400000
LONG=80000
SHORT=8000
SYSCTL=/proc/sys/kernel/sched_schedstats

# measure NAME LOOP ROUNDS [TOOL...]: an idle second first, in which the last one's work can end.
measure() {
	name=$1 loop=$2 rounds=$3
	shift 3
	sleep 1
	"$@" sh -c "switch_loop $loop $rounds >/tmp/loop" >/dev/null 2>/tmp/log ||
		{ cat /tmp/log >&2; exit 1; }
	awk "{ printf \"$name %.3f\\n\", \$1 / $rounds }" /tmp/loop
}

sleep 20
echo 1 >$SYSCTL
measure on pipe $WHOLE
measure record_on pipe $WHOLE fncost sched record --
measure on_1s pipe $LONG
measure record_on_1s pipe $LONG fncost sched record --
measure move move $SHORT
measure record_move move $SHORT fncost sched record --
echo 0 >$SYSCTL
measure off pipe $LONG
measure record_off pipe $LONG fncost sched record --
measure wakeups pipe $LONG fncost sched record --wakeups --
measure perf pipe $SHORT perf sched record -o /tmp/perf.data --
echo "perf_bytes $(($(wc -c </tmp/perf.data) / SHORT))"
