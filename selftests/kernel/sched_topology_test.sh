#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Scheduler statistics on 8 CPUs with SMT, two packages and two nodes.
# shellcheck disable=SC2317,SC2016 # the tests are called through ktap_run; jq has variables too
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

CPU=/sys/devices/system/cpu
LOAD='hackbench -g 1 -f 8 -l 40'

if [ "$(cat $CPU/online $CPU/cpu7/topology/thread_siblings_list \
	/sys/devices/system/node/node1/cpulist | xargs)" != "0-7 6-7 4-7" ]; then
	echo "1..0 # SKIP needs the guest of --cpus 8 --nodes 2"
	exit 4
fi

sums_by_core_package_and_node() {
	# shellcheck disable=SC2086
	fncost sched record --json -- $LOAD >sums.json &&
	holds sums.json '.all.sched_count as $all |
		[.cores[].cpu_list] == ["0-1", "2-3", "4-5", "6-7"] and
		[.packages[].cpu_list] == ["0-3", "4-7"] and [.nodes[].cpu_list] == ["0-3", "4-7"] and
		[.all.domains[].width] == [2, 4, 8] and
		all(.cpus, .cores, .packages, .nodes; map(.sched_count) | add == $all) and
		.nodes[1].domains[1].newidle.lb_count == ([.cpus[4:][].domains[1].newidle.lb_count] | add)'
}

# is_sane FILE: no count is anywhere near 2^32, no share is over 100%, and the notes say why.
is_sane() {
	holds "$1" '.all.sched_count > 0 and (.notes | any(test("rebuilt")) and any(test("CPU 5.*offline"))) and
		all(.. | objects | (.sched_count, .ttwu_count, .lb_count, .lb_balanced, .lb_failed,
			.lb_gained, .alb_count, .ttwu_wake_remote) | numbers; . >= 0 and . < 1e7) and
		all(.. | objects | (.goidle_pct, .ttwu_local_pct, .lb_success_pct) | numbers;
			. >= 0 and . <= 100) and
		(.seconds as $s | $s == null or all(.cpus[].rq_cpu_time | numbers; . < 1.5e9 * $s))'
}

survives_a_cpu_that_goes() {
	cat /proc/schedstat >before
	fncost sched record --json -i 1 -- sh -c "$LOAD; echo 0 >$CPU/cpu5/online; $LOAD" >gone.json &&
	cat /proc/schedstat >after && is_sane gone.json &&
	fncost sched report --json -o copies.json before after && is_sane copies.json &&
	holds copies.json '.cpus[5].sched_count == null'
}

survives_a_cpu_that_comes() {
	fncost sched record --json -i 1 -- sh -c "$LOAD; echo 1 >$CPU/cpu5/online; $LOAD" >come.json &&
	is_sane come.json
}

# Between two readings, so that the masks are the same in both.
survives_a_cpu_that_returns() {
	fncost sched record --json -i 1h -- \
		sh -c "$LOAD; echo 0 >$CPU/cpu5/online; echo 1 >$CPU/cpu5/online; $LOAD" >back.json &&
	is_sane back.json && holds back.json '.cpus[5].sched_count > 0'
}

ktap_run sums_by_core_package_and_node
ktap_run survives_a_cpu_that_goes
ktap_run survives_a_cpu_that_comes
ktap_run survives_a_cpu_that_returns
ktap_done
