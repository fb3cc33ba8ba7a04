#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Where calls are timed only on request, as on ppc64le, runs get totals of the events instead.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

switch=/sys/module/fncost/parameters/kretprobes
if ! times_few_functions; then
	echo "1..0 # SKIP calls are always timed here"
	exit 4
fi
was=$(cat "$switch")

# total ARGUMENT: the instructions that a run takes, with a call of that many in it.
total() {
	fncost stat --json -f fixture_leaf -e instructions -- sh -c "$(job "leaf 1 $1")" >out.json &&
		jq -e '.metrics[] | select(.name == "total instructions") | .median' out.json
}

counts_and_says_how_to_time() {
	echo 0 >"$switch"
	fncost stat --json -f fixture_leaf -- sh -c "$(job 'leaf 50 100')" >out.json &&
	holds out.json '(.functions[0] | .calls == 50 and .ns_per_call == null) and
		any(.notes[]; test("parameters/kretprobes"))'
}

totals_follow_the_work() {
	fncost list --events | grep -qx instructions || ktap_skip "needs a PMU"
	expect 0 '^Run: +total cycles [0-9]' fncost stat -f fixture_leaf -- true &&
	short=$(total 2) && long=$(total 100000000) || return
	echo "$short, $long"
	jq -en "$long - $short | . > 95e6 and . < 110e6"
}

recordings_have_totals() {
	fncost record -o a.fnc -r 2 -f fixture_leaf -e context-switches -- \
		sh -c "$(job 'nap 20 1000'); $(job 'leaf 5 100')" &&
	reports a.fnc '.metrics[] | select(.name == "total context-switches") | .min >= 20'
}

times_on_request() {
	echo 1 >"$switch"
	fncost stat --json -f fixture_leaf -- sh -c "$(job 'leaf 50 100000')" >out.json &&
	holds out.json '.functions[0] | .calls == 50 and .samples > 0 and .ns_per_call > 0' &&
	expect 0 'at most' fncost stat -f 'tcp_*' -- true
}

ktap_run counts_and_says_how_to_time
ktap_run totals_follow_the_work
ktap_run recordings_have_totals
ktap_run times_on_request
echo "$was" >"$switch"
ktap_done
