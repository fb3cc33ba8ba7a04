#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Workloads that fail, hang, leave processes behind or flood their output.
# shellcheck disable=SC2317,SC2016 # the tests are called through ktap_run; inner shells expand
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

if ! clock_counts_instructions; then
	echo "1..0 # SKIP needs a clock that counts instructions, and so makes waiting free"
	exit 4
fi

# Fails if the last run's daemon lives. Starts one, and in run $at does what "plan" says.
cat >workload <<'END'
#!/bin/sh
read -r pid <daemon
[ ! -e "/proc/$pid" ] || exit 9
(setsid sleep 5000 & echo $! >daemon)
echo >>tally
read -r at action <plan
[ "$(wc -l <tally)" -ne "$at" ] || eval "$action"
END
chmod +x workload
echo none >daemon

# in_run NUMBER ACTION
in_run() {
	echo "$1 $2" >plan
	: >tally
}

no_daemon() {
	[ ! -e "/proc/$(cat daemon)" ]
}

# failed RECORDING MODEL_RUNS REASON
failed() {
	no_daemon && reports "$1" "(.phases.model.runs // 0) == $2 and
		(.failures | length == 1 and (.[0].reason | test(\"^$3\$\")))"
}

flood='dd if=/dev/zero bs=1M count=34'

ends_daemons_and_bounds_output() {
	in_run 3 "echo 4 $flood >plan; $flood"
	expect 0 'left processes running' fncost record -o base.fnc -r 6 --count-only \
		-f fixture_counted --metric 'n[ms]=took ([0-9]+)' -- sh -c './workload && echo took 7' &&
	no_daemon &&
	reports base.fnc '.failures == [] and .runs == 6 and .metrics[0].min == 7 and
		.metrics[0].runs == 2 and all(.notes[]; test("includes") | not)'
}

# Quiet runs of two seconds put off the first look at the pipe until long after the flood fills it.
repeats_a_run_that_waited_for_the_pipe() {
	in_run 3 "echo 4 $flood >plan; $flood"
	fncost record -o held.fnc -r 6 --count-only -f fixture_counted -- sh -c './workload && sleep 2' &&
	echo "$(wc -l <tally) tries" && [ "$(wc -l <tally)" -ge 10 ] &&
	reports held.fnc '.runs == 6 and all(.notes[]; test("includes") | not)'
}

knows_that_time_is_a_count() {
	grep -q 'clock.countsinstructions' base.fnc
}

keeps_a_failure() {
	in_run 4 'echo secret; exit 3'
	expect 2 '^secret' fncost record -o fails.fnc --like base.fnc &&
	failed fails.fnc 2 'exited with status 3'
}

ends_a_hang_in_the_warm_up() {
	in_run 1 'sleep 1000'
	expect 2 'is still running' fncost record -o hangs.fnc --like base.fnc &&
	failed hangs.fnc 0 'hung, and was ended after [0-9]+ s'
}

a_hang_does_not_pass_max_time() {
	in_run 8 'sleep 1000'
	expect 125 hung fncost check base.fnc --max-time 9 --save cut.fnc &&
	failed cut.fnc 5 'hung.*'
}

sched() {
	fncost sched record --no-tasks --no-wakeups "$@"
}

sched_ends_a_stopped_run() {
	in_run 2 'kill -STOP $$'
	expect 2 hung sched -r 3 -o stops.fnc -- ./workload &&
	failed stops.fnc 0 'hung, stopped by SIGSTOP' && holds report.json '.phases.bare.runs == 1'
}

the_first_run_has_no_limit() {
	in_run 1 'sleep 100'
	expect 0 'still running after 80 s; --timeout' sched -- ./workload &&
	in_run 1 'sleep 100' && expect 2 'ended after 30 s' sched --timeout 30 -- ./workload
}

a_pause_is_no_hang() {
	in_run 2 'kill -STOP $PPID; sleep 100; kill -CONT $PPID; sleep 1'
	expect 0 'includes a pause' sched -r 2 -- ./workload
}

ktap_run ends_daemons_and_bounds_output
ktap_run repeats_a_run_that_waited_for_the_pipe
ktap_run knows_that_time_is_a_count
ktap_run keeps_a_failure
ktap_run ends_a_hang_in_the_warm_up
ktap_run a_hang_does_not_pass_max_time
ktap_run sched_ends_a_stopped_run
ktap_run the_first_run_has_no_limit
ktap_run a_pause_is_no_hang
ktap_done
