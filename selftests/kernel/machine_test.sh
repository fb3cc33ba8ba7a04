#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Figures and verdicts stay right on a machine that is not as plain as the emulator.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/machine.sh
. "$(dirname "$0")/lib/machine.sh"

# time_leaf FILE OPTION...
time_leaf() {
	file=$1
	shift
	fncost stat --json -f fixture_leaf "$@" -- sh -c "$(job 'leaf 300 200')" >"$file"
}

slow_pmu_is_no_part_of_a_time() {
	time_leaf none.json && with_pmu 100 1000 time_leaf default.json &&
	with_pmu 100 1000 time_leaf named.json -e cycles,instructions || return
	none=$(jq '.functions[0].ns_per_call' none.json)
	echo "$none ns with no PMU, and $(jq '.functions[0].ns_per_call' named.json) with a slow one"
	within="(.functions[0].ns_per_call / $none | . > 0.95 and . < 1.05)"
	holds default.json "$within and (.functions[0].events | length == 0) and
		any(.notes[]; test(\"a read of the PMU takes 1[0-9]{3} ns\"))" &&
	holds named.json "$within and .functions[0].events.cycles > 0"
}

# This PMU refuses an event that would count guests.
quick_pmu_gives_the_default_events() {
	with_pmu 100 0 time_leaf quick.json &&
	holds quick.json '.functions[0].events.instructions | . > 190 and . < 220'
}

# As the packaged unit runs it, under Debian's default.
daemon_reads_events_without_perf() {
	paranoid=/proc/sys/kernel/perf_event_paranoid
	old=$(cat "$paranoid")
	echo 3 >"$paranoid"
	with_pmu 100 0 /bin/setpriv --bounding-set -all,+perfmon,+syslog sh -c "
		fncost stat --json -f fixture_leaf -- sh -c \"$(job 'leaf 300 200')\" >caps.json
		timeout 3 fncost daemon -e instructions --state state 2>log"
	echo "$old" >"$paranoid"
	cat log
	holds caps.json '.functions[0].events.instructions > 190' && grep -q learning log && ! grep -i "permi\|denied" log
}

# Busy for a fifth of the time, so that 2% of steal would be 10% of its CPU time.
light_load() {
	while :; do
		echo 'leaf 1 1000000' >/dev/fncost_fixture
		echo 'nap 1 4000' >/dev/fncost_fixture
	done
}

record_idle() {
	light_load &
	fncost record -o "$1" -a --duration 0.25 -r 6 --count-only -f fixture_leaf
	status=$?
	kill $!
	return "$status"
}

probes_idle() {
	grep -q 'on_cpu_idle.*fncost' /proc/kallsyms
}

# judged VERDICTS BASE NEW
judged() {
	fncost compare --same-boot --json -o compare.json "$2" "$3"
	jq -c '{verdict, change_pct}' compare.json
	holds compare.json "(.verdict | test(\"^($1)$\")) and any(.notes[]; test(\"^Steal time\"))"
}

steal_is_not_kernel_time() {
	with_steal 0 0 record_idle quiet.fnc && with_steal 2 0 record_idle stolen.fnc &&
	judged 'unchanged|inconclusive' quiet.fnc stolen.fnc &&
	judged 'unchanged|inconclusive' stolen.fnc quiet.fnc || return
	# There the planted steal, an interrupt of the idle state, is never busy time: see the next test.
	probes_idle || holds compare.json '.change_pct | . > -1 and . < 1'
}

steal_while_halted_is_no_change_either() {
	with_steal 2 1 record_idle halted.fnc && judged inconclusive quiet.fnc halted.fnc &&
	judged inconclusive halted.fnc quiet.fnc
}

record_busy() {
	fncost record -o "$1" -r 6 --count-only -f fixture_leaf -- sh -c "$(job "leaf 20 $2")"
}

steal_hides_no_real_regression() {
	with_steal 0 0 record_busy base.fnc 1000000 && with_steal 4 0 record_busy same.fnc 1000000 &&
	with_steal 4 0 record_busy slower.fnc 1100000 &&
	judged inconclusive base.fnc same.fnc && judged regression base.fnc slower.fnc
}

# Counting fixture_dear is priced at under 1% of a run, and takes 10%.
selection_shrinks_to_the_budget() {
	! times_few_functions || ktap_skip "needs a survey"
	fncost record -o dear.fnc -r 12 --survey-runs 12 --param dear=300,500,700 --param leaves=3,9 -- \
		sh -c "$(job 'dear {dear} 1000'); $(job 'leaf {leaves} 400000')" &&
	fncost report dear.fnc | head -n 30 &&
	reports dear.fnc 'any(.notes[]; test("cheaper ones were selected")) and
		all(.selected[]; . != "fixture_dear") and .phases.model.measured_overhead_pct < 2'
}

idle_is_probed_only_in_a_session() {
	fncost stat -f fixture_leaf -- true 2>/dev/null && sleep 1 || return
	probes_idle || ktap_skip "this kernel keeps idle time itself"
	echo 'is-idle-probed' >/dev/fncost_fixture 2>/dev/null && return 1
	fncost stat -f fixture_leaf -- sh -c "$(job is-idle-probed)"
}

ktap_run slow_pmu_is_no_part_of_a_time
ktap_run quick_pmu_gives_the_default_events
ktap_run daemon_reads_events_without_perf
ktap_run steal_is_not_kernel_time
ktap_run steal_while_halted_is_no_change_either
ktap_run steal_hides_no_real_regression
ktap_run selection_shrinks_to_the_budget
ktap_run idle_is_probed_only_in_a_session
ktap_done
