#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# fncost top on a live kernel. For the screen, start it beside vt100's terminfo file.
# shellcheck disable=SC2317 # the tests are called through ktap_run
vt100=$PWD/vt100
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

job() {
	echo "$1" >/dev/fncost_fixture
}

has_lines() {
	[ "$(wc -l <"$2")" -ge "$1" ]
}

# An interval of calls, one of twice as many that cost twice as much, and one of none.
shows_a_planted_change() {
	: >out.json
	fncost top --json -d 1 -n 5 -f fixture_leaf --sample-every 1 --threads numa \
		--baseline base.fnc >out.json &
	await has_lines 1 out.json && job 'leaf 100 20000' &&
	await has_lines 2 out.json && job 'leaf 200 40000' && wait $! &&
	jq -s '[.[].functions[0]]' out.json >all.json &&
	holds all.json '[.[].calls] == [0, 100, 200, 0, 0] and
		(.[1].calls_per_s - 100 | fabs) < 2 and (.[1].change_pct | fabs) < 5 and
		(.[2] | (.change_pct - 100 | fabs) < 10 and (.self_cpu_pct - 0.8 | fabs) < 0.1 and
		 any(.significant[]; . == "change_pct")) and .[3].ns_per_call == null'
}

records_a_baseline() {
	fncost record -o base.fnc -f fixture_leaf --sample-every 1 -r 2 --survey-runs 1 --warmup 0 \
		--threads 0/0 -- sh -c "echo 'leaf 100 20000' >/dev/fncost_fixture"
}

# Each key is typed once the screen shows that the last has had its effect.
type_keys() {
	await grep -qs fixture_leaf screen && printf b &&
	await grep -qs chosen screen && printf q &&
	await grep -qs status= screen
}

draws_and_takes_keys() {
	[ -e "$vt100" ] || ktap_skip "needs vt100's terminfo"
	mkdir v && cp "$vt100" v || return
	[ -e /dev/pts/ptmx ] || { mkdir -p /dev/pts && mount -t devpts devpts /dev/pts; }
	before=$(traced_functions)
	type_keys | TERMINFO=$PWD TERM=vt100 script -q \
		-c 'fncost top -d 0.2 -f fixture_leaf; echo status=$?' /dev/null >screen
	grep -a status=0 screen && grep -aq CALLS/S screen && [ "$(traced_functions)" = "$before" ]
}

ktap_run records_a_baseline
ktap_run shows_a_planted_change
ktap_run draws_and_takes_keys
ktap_done
