#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Change a tunable or a feature of the scheduler, and find its effect in "compare".
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

DEBUG=/sys/kernel/debug/sched
SPIN="awk 'BEGIN { for (i = 0; i < 30000; i++); }'"
WRITER="awk 'BEGIN { for (i = 0; i < 200; i++) { for (j = 0; j < 100; j++); print; fflush() } }'"

grep -q debugfs /proc/mounts || mount -t debugfs none /sys/kernel/debug
if ! clock_counts_instructions || [ ! -e "$DEBUG/base_slice_ns" ]; then
	echo "1..0 # SKIP needs a clock that counts instructions, and the scheduler's debugfs of Linux 6.6"
	exit 4
fi
# Let the work that is left from booting end.
sleep 20

# record_on_one_cpu FILE COMMAND
record_on_one_cpu() {
	fncost record -o "$1" --sched -r 12 --count-only -f schedule -- taskset 2 sh -c "$2"
}

# compare_with BASE NAME: record NAME.fnc like BASE, and compare the two into NAME.json.
compare_with() {
	fncost record -o "$2.fnc" --like "$1" || return
	fncost compare --json "$1" "$2.fnc" | jq '{scheduler, differences}' >"$2.json"
}

finds_nothing_between_equals() {
	record_on_one_cpu pipes.fnc "hackbench -p -g 1 -f 4 -l 400" &&
	compare_with pipes.fnc same && holds same.json '.scheduler == []'
}

# A busy writer wakes its reader 200 times. Without the feature, the reader has to await its turn.
shows_a_feature() {
	record_on_one_cpu writer.fnc "$WRITER | cat >/dev/null" || return
	echo NO_WAKEUP_PREEMPTION >"$DEBUG/features"
	compare_with writer.fnc feature >log 2>&1
	echo WAKEUP_PREEMPTION >"$DEBUG/features"
	holds feature.json 'any(.differences[]; .key == "sched.feature.WAKEUP_PREEMPTION") and
		any(.scheduler[]; .name == "pcount" and .interval_pct[1] < 0)'
}

shows_a_tunable() {
	record_on_one_cpu spin.fnc "$SPIN & $SPIN & $SPIN; wait" || return
	set -- "$(cat "$DEBUG/base_slice_ns")"
	echo 20000000 >"$DEBUG/base_slice_ns"
	compare_with spin.fnc tunable
	echo "$1" >"$DEBUG/base_slice_ns"
	holds tunable.json 'any(.differences[]; .key == "sched.base_slice_ns") and
		any(.scheduler[]; .name == "run_per_timeslice_ns" and .interval_pct[0] > 0)'
}

ktap_run finds_nothing_between_equals
ktap_run shows_a_feature
ktap_run shows_a_tunable
ktap_done
