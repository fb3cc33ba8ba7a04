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

# The warm-up, a model run and a bare run pass; then it does $1.
fourth_run_does() {
	: >tally
	fncost record -o "$2" -f vfs_write -- \
		sh -c "echo >>tally; [ \$(wc -l <tally) -lt 4 ] || { $1; }"
}

failing_workload() {
	expect 2 "^the disk is on fire" fourth_run_does "echo the disk is on fire; exit 7" fail.fnc &&
	reports fail.fnc '.runs == 1 and .phases.bare.runs == 1'
}

# killed SIGNAL STATUS
killed() {
	before=$(traced_functions)
	fourth_run_does "kill -$1 \$PPID; sleep 1" "$1.fnc"
	[ $? -eq "$2" ] && [ "$(traced_functions)" -eq "$before" ] &&
	reports "$1.fnc" '.runs == 1 and .phases.bare.runs == 1' && [ ! -e "$1.fnc-journal" ]
}

ktap_run sweeps_named_functions
ktap_run repeats_another_recording
ktap_run reads_a_benchmarks_score
ktap_run appends_only_the_same_workload
ktap_run function_that_the_kernel_lacks
ktap_run watches_a_running_process
ktap_run max_time_cuts_the_runs
ktap_run refuses_to_overwrite
ktap_run missing_workload
ktap_run failing_workload
ktap_run interrupted killed INT 130
ktap_run killed killed KILL 137
ktap_done
