#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# fncost stat -e, with whatever PMU the machine has.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

# Seven are more than one run can take, whatever the PMU.
# Pitfall: multiplexing counters.
events_take_turns() {
	fncost stat --json -f fixture_nap -e page-faults,minor-faults,major-faults,cpu-migrations \
		-e alignment-faults,emulation-faults,context-switches -- \
		sh -c "$(job 'nap 3 50000')" >out.json &&
	holds out.json '.functions[0] | .calls == 3 and .events["context-switches"] >= 1 and
		([.events[] | numbers] | length == 7)'
}

default_events_or_a_reason() {
	fncost stat --json -f fixture_leaf -- sh -c "$(job 'leaf 50 10000')" >out.json &&
	holds out.json 'if .functions[0].events.cycles then .functions[0].events.cycles > 0
		else any(.notes[]; test("PMU")) end'
}

bad_events() {
	expect 2 "unknown.*'cylces'.*cycles" fncost stat -e cylces -- true &&
	expect 2 "r[0-9a-f]*z" fncost stat -e r12z -- true || return
	fncost list --events >events.txt && grep -q '^page-faults$' events.txt || return
	grep -q '^LLC-load-misses$' events.txt ||
		expect 2 "LLC-load-misses.*not supported" fncost stat -e LLC-load-misses -- true
}

ktap_run events_take_turns
ktap_run default_events_or_a_reason
ktap_run bad_events
ktap_done
