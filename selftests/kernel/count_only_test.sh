#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Causes from counts and stacks alone. The workload reads from a file what a call costs.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

if ! clock_counts_instructions; then
	echo "1..0 # SKIP needs a clock that counts instructions"
	exit 4
fi

the_survey_counts_by_direct_calls() {
	echo 20000 >cost
	# shellcheck disable=SC2016 # the workload's shell expands it
	fncost record -o base.fnc -r 4 --survey-runs 4 --count-only -- \
		sh -c 'read -r n <cost && echo "leaf 1000 $n" >/dev/fncost_fixture' || return
	[ "$(uname -m)" != ppc64le ] || ktap_skip "the module has no trampoline here"
	reports base.fnc 'any(.notes[]; test("counted by a direct call"))'
}

a_dearer_call_is_named_and_priced() {
	echo 24000 >cost
	fncost record -o new.fnc --like base.fnc --no-direct &&
		reports new.fnc 'all(.notes[]; test("direct call") | not)' || return
	fncost compare --json -o compare.json base.fnc new.fnc
	fncost compare base.fnc new.fnc
	holds compare.json '.causes_from_stacks and (.causes[0] | .function == "fixture_leaf" and
		.kind == "time" and .change_ns > 3e6 and .change_ns < 5e6)'
}

ktap_run the_survey_counts_by_direct_calls
ktap_run a_dearer_call_is_named_and_priced
ktap_done
