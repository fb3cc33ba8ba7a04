#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# fncost check on a live kernel. The workload reads from a file what a call costs.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

if ! clock_counts_instructions; then
	echo "1..0 # SKIP needs a clock that counts instructions"
	exit 4
fi

# On a kernel with lockdep, just starting the workload varies by milliseconds.
set_cost() {
	! has_lockdep || set -- $(($1 * 80))
	echo "$1" >cost
}

records_both_ends() {
	set_cost 20000
	# shellcheck disable=SC2016 # the workload's shell expands it
	fncost record -o good.fnc -r 15 -f fixture_leaf -- \
		sh -c 'read -r n <cost && echo "leaf 300 $n" >/dev/fncost_fixture' &&
	set_cost 26000 && fncost record -o bad.fnc -r 6 --like good.fnc
}

stops_early_at_a_regression() {
	fncost check good.fnc --json -o check.json
	[ $? -eq 1 ] && holds check.json '.verdict == "regression" and .check.runs == 6 and
		.check.most_runs == 15 and .causes[0].function == "fixture_leaf"'
}

takes_the_nearer_end() {
	set_cost 21500 && expect 0 'Nearer BASE' fncost check good.fnc --bad bad.fnc &&
	set_cost 24500 && expect 1 '^not ok 1' fncost check good.fnc --bad bad.fnc --ktap
}

adds_to_a_saved_recording() {
	# With lockdep, one of the first three runs is 4% slow, and they are rightly inconclusive.
	runs=3
	! has_lockdep || runs=8
	set_cost 20000 && expect 0 '^ok 1 no_regression$' fncost check good.fnc --ktap -r "$runs" --save new.fnc &&
	fncost check good.fnc -r 3 --save new.fnc --append --json -o check.json &&
	holds check.json ".verdict == \"unchanged\" and .new.runs == $runs + 3"
}

skips_a_failing_workload() {
	rm cost && expect 125 'Make this command succeed' fncost check good.fnc &&
	expect 125 '"verdict": "inconclusive"' fncost check good.fnc --json &&
	expect 4 '^ok 1 no_regression # SKIP ' fncost check good.fnc --ktap
}

ktap_run records_both_ends
ktap_run stops_early_at_a_regression
ktap_run takes_the_nearer_end
ktap_run adds_to_a_saved_recording
ktap_run skips_a_failing_workload
ktap_done
