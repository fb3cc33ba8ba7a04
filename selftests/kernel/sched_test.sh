#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# "fncost sched record" and "live" on a live kernel, and the statistics in a recording.
# shellcheck disable=SC2317,SC2016 # the tests are called through ktap_run; jq has variables too
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

SYSCTL=/proc/sys/kernel/sched_schedstats

statistics_are() {
	[ "$(cat $SYSCTL)" = "$1" ]
}

if ! statistics_are 0; then
	echo "1..0 # SKIP needs CONFIG_SCHEDSTATS, with the statistics off"
	exit 4
fi

has_taskstats() {
	[ -e /proc/sys/kernel/task_delayacct ] || ktap_skip "needs CONFIG_TASK_DELAY_ACCT"
}

counts_a_known_loop() {
	fncost sched record --json --no-wakeups -o loop.fnc -- switch_loop pipe 500 >live.json &&
	statistics_are 0 && fncost sched report --json -o saved.json loop.fnc &&
	[ "$(jq -c 'del(.source)' live.json)" = "$(jq -c 'del(.source)' saved.json)" ] &&
	holds saved.json '.enabled and .all.wakeups == null and
		(.cpus[0] | .sched_count >= 1000 and .ttwu_local >= 900)' && has_taskstats &&
	holds saved.json '.notes == [] and (.tasks | length == 2) and
		all(.tasks[]; .comm == "switch_loop" and .run_ns > 0 and .wait_ns > 0 and
			(.voluntary_switches + .involuntary_switches | . >= 500 and . < 750))'
}

# 20 that exit at once, an orphan, 4 threads and their process, and one that outlives the command.
follows_every_task_of_the_workload() {
	has_taskstats || return
	(while [ ! -e finished ]; do sleep 0.1; done) &
	cp "$(command -v switch_loop)" brief
	fncost sched record --json -- sh -c '
		for i in $(seq 20); do ./brief move 0 2>/dev/null; done
		: "$( (sleep 1; exec ./brief pipe 1) & )"
		hackbench -T -g 1 -f 2 -l 1
		mkfifo started hold; cat started hold >/dev/null 2>&1 &
		: >started' >tasks.json
	: >finished
	wait
	holds tasks.json '(.commands | map({(.comm): .tasks}) | add) as $n |
		$n.brief == 22 and $n.hackbench == 5 and $n.sleep + ($n.sh // 0) <= 5 and $n.cat == 1 and
		([.tasks[] | select(.comm == "hackbench").pid] | unique | length == 1)'
}

counts_migrations() {
	[ "$(nproc)" -ge 2 ] || ktap_skip "needs two CPUs"
	has_taskstats && taskset 1 fncost sched record --json -- switch_loop move 100 >moves.json &&
	holds moves.json '.tasks | length == 1 and .[0].migrations == 100'
}

times_wakeups_with_the_module() {
	fncost sched record --json --wakeups -C 0 -- switch_loop pipe 500 >wakeups.json &&
	holds wakeups.json '(.cpus | length == 1) and (.cpus[0].wakeups |
		.count >= 900 and .count == ([.histogram[].count] | add) and .p50_ns <= .p99_ns)'
}

# restores_after SIGNAL: which also has to save the run, unless it cannot be caught.
restores_after() {
	rm -f cut.fnc pid
	fncost sched record --no-tasks -o cut.fnc -- sh -c 'echo $$ >pid; exec sleep 600' >/dev/null &
	await test -s pid && statistics_are 1 || return
	kill "-$1" $!
	wait $!
	await test ! -e "/proc/$(cat pid)" && await statistics_are 0 &&
		{ [ "$1" = KILL ] || fncost sched report cut.fnc; }
}

leaves_the_statistics_on_if_they_were() {
	echo 1 >"$SYSCTL"
	expect 2 "exited with status 1" fncost sched record --no-tasks -- false && statistics_are 1
	set -- $?
	echo 0 >"$SYSCTL"
	return "$1"
}

live_prints_each_interval() {
	fncost sched live --json --no-wakeups -i 200ms --duration 1 | jq -s . >lines.json &&
	holds lines.json '.[-1].at_s >= 0.95 and .[0].sched_count > 0' || return
	! clock_counts_instructions || holds lines.json 'length >= 4 and all(.[]; .sched_count > 0)'
}

every_recorded_run_has_a_delta() {
	fncost record -o off.fnc -r 2 --warmup 0 --count-only -f vfs_read -- switch_loop pipe 100 &&
	fncost record -o on.fnc --like off.fnc --sched && statistics_are 0 &&
	fncost sched diff --json -o diff.json off.fnc on.fnc &&
	holds diff.json '(.base.enabled | not) and .new.enabled and (.figures | INDEX(.name) |
		.pcount.base >= 200 and .sched_count.base == null and .sched_count.new >= 200)' &&
	fncost record -o more.fnc --like on.fnc -r 1 && fncost merge on.fnc more.fnc -o both.fnc &&
	fncost sched report --json -o both.json both.fnc && holds both.json '.runs >= 3 and .enabled' &&
	fncost compare off.fnc on.fnc | grep "Only NEW had the scheduler"
}

ktap_run counts_a_known_loop
ktap_run follows_every_task_of_the_workload
ktap_run counts_migrations
ktap_run times_wakeups_with_the_module
ktap_run restores_after_sigterm restores_after TERM
ktap_run restores_after_sigkill restores_after KILL
ktap_run leaves_the_statistics_on_if_they_were
ktap_run live_prints_each_interval
ktap_run every_recorded_run_has_a_delta
ktap_done
