#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# fncost record on a live kernel: its options, its refusals, and being killed.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

CALL='echo "call {n}" >/dev/fncost_fixture'

sweeps_named_functions() {
	expect 0 "Plan: 4 model and 2 bare runs, in about" fncost record -o sweep.fnc -r 4 \
		-f fixture_counted --param n=100,300 --metric 'n[ms]=took ([0-9]+)' \
		-- sh -c "$CALL; echo took {n}" &&
	reports sweep.fnc '.metrics[0] | .name == "n" and .unit == "ms" and .better == "lower" and
		.min >= 100 and .max <= 300' &&
	reports sweep.fnc '.runs == 4 and .phases.bare.runs == 2 and .overhead_pct >= 0 and
		(.functions[0] | .calls == 200 and .samples > 0)'
}

repeats_another_recording() {
	expect 0 "Command: sh -c" fncost record -o like.fnc --like sweep.fnc &&
	reports like.fnc '.runs == 4 and .selected == ["fixture_counted"] and
		.functions[0].calls == 200 and .metrics[0].runs == 2'
}

reads_a_benchmarks_score() {
	fncost record -o score.fnc -r 1 --warmup 0 -f vfs_write -- hackbench -g 1 -f 2 -l 20 &&
	reports score.fnc '.metrics[0] | .name == "time" and .median > 0' &&
	expect 2 "ops matches no line" fncost record -o none.fnc --metric 'ops=ops' -- true
}

appends_only_the_same_workload() {
	fncost record -o like.fnc --append -r 2 && reports like.fnc '.runs == 6' &&
	cp like.fnc before.fnc &&
	expect 2 "another command" fncost record -o like.fnc --append -- true &&
	cmp like.fnc before.fnc
}

profiles_by_any_event() {
	fncost record -o event.fnc -r 1 --survey-runs 2 -f vfs_write --profile-event cpu-clock -- \
		sh -c "$(job 'leaf 1000 20000')" &&
	reports event.fnc '.phases.profile.runs == 8 and .profile.event == "cpu-clock" and
		(.profile.functions[0] | .name == "fixture_leaf" and .share_pct > 70)' &&
	expect 2 "one event" fncost record -o none.fnc --profile-event cpu-clock,page-faults -- true &&
	[ ! -e none.fnc ]
}

function_that_the_kernel_lacks() {
	printf 'time,vfs_write,no_such_function\n1,2,3\n' >base.csv &&
	expect 0 "Not in this kernel.*no_such_function" \
		fncost record -o lacks.fnc -r 1 --like base.csv -- true &&
	reports lacks.fnc '.selected == ["vfs_write"]'
}

watches_a_running_process() {
	sh -c 'while :; do echo "leaf 20 100000" >/dev/fncost_fixture; done' >/dev/null 2>&1 &
	fncost record -o watch.fnc -r 3 --warmup 0 --duration 50ms -p $! -f fixture_leaf
	kill $!
	reports watch.fnc '.runs == 3 and .functions[0].calls > 0' &&
	expect 2 "another PID.*-p" fncost record -o again.fnc --like watch.fnc
}

max_time_cuts_the_runs() {
	expect 0 "allowed fewer runs" fncost record -o cut.fnc -r 1000 --max-time 20 -f vfs_write \
		-- sleep 2 &&
	reports cut.fnc '.runs >= 1 and .runs < 10'
}

refuses_to_overwrite() {
	echo precious >taken.fnc &&
	expect 2 "exists" fncost record -o taken.fnc -- true &&
	expect 2 "not a file that .fncost record. made" fncost record -o taken.fnc --append -- true &&
	expect 2 "taken.fnc" fncost record -o new.fnc --like taken.fnc &&
	[ "$(cat taken.fnc)" = precious ] && [ ! -e new.fnc ]
}

missing_workload() {
	expect 2 "cannot run 'no-such-program'.*PATH" fncost record -o none.fnc -- no-such-program &&
	[ ! -e none.fnc ]
}

# sixth_run_does COMMAND FILE [OPTION]...: the warm-up, three model runs and a bare one come first.
sixth_run_does() {
	: >tally
	action=$1 output=$2
	shift 2
	fncost record -o "$output" -f vfs_write "$@" -- \
		sh -c "echo >>tally; [ \$(wc -l <tally) -ne 6 ] || { $action; }"
}

failing_workload() {
	expect 2 "^the disk is on fire" sixth_run_does "echo the disk is on fire; exit 7" fail.fnc &&
	reports fail.fnc '.runs == 3 and .phases.bare.runs == 1 and (.failures | length == 1)' &&
	expect 2 "status 1" fncost record -o never.fnc -- false && [ ! -e never.fnc ]
}

# Neither a slowdown nor a far larger input is a hang.
slow_runs_are_measured() {
	clock_counts_instructions || ktap_skip "waiting is free only where instructions are counted"
	echo 1 >factor
	# shellcheck disable=SC2016 # the workload's shell expands it
	fncost record -o quick.fnc -r 4 --count-only -f vfs_write --param s=0,1,100 -- \
		sh -c 'sleep $(({s} * $(cat factor)))' && echo 10 >factor &&
	fncost record -o slow.fnc --like quick.fnc &&
	reports slow.fnc '.runs == 4 and .failures == [] and .phases.model.max_s >= 1000'
}

a_paused_run_is_made_again() {
	sixth_run_does "kill -STOP \$PPID; sleep 1; kill -CONT \$PPID" pause.fnc -r 4 &&
	[ "$(wc -l <tally)" -eq 8 ] && reports pause.fnc '.runs == 4 and all(.notes[]; test("pause") | not)'
}

# The line in the middle is lost, so the sum would be short.
a_sum_over_dropped_output_is_missing() {
	pad='dd if=/dev/zero bs=1M count=5; echo' && events='echo total time: 1.0s; echo total number of events: 5'
	expect 0 "events is missing" fncost record -o flood.fnc -r 1 --count-only -f vfs_write \
		--metric 'first[ms]=first ([0-9]+)' -- \
		sh -c "echo first 3; $pad; $events; $pad; $events" &&
	reports flood.fnc '.metrics | INDEX(.name) | .first.median == 3 and .events.median == null' &&
	expect 0 "Output was dropped" fncost report flood.fnc
}

# killed SIGNAL STATUS
# Pitfall: leaving ftrace changed.
killed() {
	before=$(traced_functions)
	sixth_run_does "kill -$1 \$PPID; sleep 1" "$1.fnc"
	[ $? -eq "$2" ] && [ "$(traced_functions)" -eq "$before" ] &&
	reports "$1.fnc" '.runs == 3 and .phases.bare.runs == 1 and .failures == []' &&
	[ ! -e "$1.fnc-journal" ]
}

ktap_run sweeps_named_functions
ktap_run repeats_another_recording
ktap_run reads_a_benchmarks_score
ktap_run appends_only_the_same_workload
ktap_run profiles_by_any_event
ktap_run function_that_the_kernel_lacks
ktap_run watches_a_running_process
ktap_run max_time_cuts_the_runs
ktap_run refuses_to_overwrite
ktap_run missing_workload
ktap_run failing_workload
ktap_run slow_runs_are_measured
ktap_run a_paused_run_is_made_again
ktap_run a_sum_over_dropped_output_is_missing
ktap_run interrupted killed INT 130
ktap_run killed killed KILL 137
ktap_done
