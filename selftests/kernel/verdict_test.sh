#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The whole job with no function list: plant a delay, and get a regression that names it.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

SLOWED=sock_write_iter
KIND='time'
! fncost list --events | grep -qx instructions || KIND=instructions

if ! clock_counts_instructions; then
	echo "1..0 # SKIP needs a clock that counts instructions"
	exit 4
fi

selects_a_cheap_model() {
	! times_few_functions || set -- -f 'sock_*_iter,unix_stream_*msg,vfs_read,vfs_write'
	fncost record -o base.fnc -r 12 --survey-runs 8 "$@" --param loops=40,80,120 -- \
		hackbench -g 1 -f 4 -l '{loops}' &&
	fncost model --json -o model.json base.fnc && holds model.json '.r2 >= 0.98' || return
	! times_few_functions || ktap_skip "the functions had to be named"
	reports base.fnc '.overhead_pct <= 2 and any(.clocks[]; . == "update_process_times") and
		.selected - .clocks == .selected'
}

# 1,000 instructions a message, or a twentieth of the run on a kernel as slow as one with KASAN.
plant() {
	delay=$(jq '[1000, ([.held_out[].actual_s] | max * 1e9 / (4 * 4 * 120) / 20 | floor)] | max' model.json)
	echo "# planting $delay instructions"
	echo "plant 1 $delay $SLOWED" >/dev/fncost_fixture
}

blames_a_planted_delay() {
	plant || return
	fncost record -o new.fnc --like base.fnc
	echo uproot >/dev/fncost_fixture
	fncost compare --json -o compare.json base.fnc new.fnc
	status=$?
	fncost compare base.fnc new.fnc
	[ "$status" -eq 1 ] && holds compare.json ".verdict == \"regression\" and
		.causes[0].function == \"$SLOWED\" and .causes[0].kind == \"$KIND\""
}

has_a_profile() {
	! times_few_functions || ktap_skip "there was no survey"
	reports base.fnc '.profile.samples > 3000 and .profile.entry_pct > 1 and .profile.user_pct < 20' &&
	holds compare.json 'all(.causes[]; .kind != "entry" and .kind != "user") and
		.entries[0].name == "write"'
}

confirms_the_suspect() {
	plant || return
	fncost record -o again.fnc --like base.fnc --suspects new.fnc
	echo uproot >/dev/fncost_fixture
	fncost compare --json -o compare.json base.fnc again.fnc
	fncost compare base.fnc again.fnc
	holds compare.json ".causes[0].function == \"$SLOWED\" and .causes[0].confirmed"
}

says_when_counts_explain_nothing() {
	expect 0 "counts explain nothing" \
		fncost record -o sleep.fnc -r 9 -f vfs_read --param s=0.1,0.2,0.4 -- sleep '{s}'
}

ktap_run selects_a_cheap_model
ktap_run blames_a_planted_delay
ktap_run has_a_profile
ktap_run confirms_the_suspect
ktap_run says_when_counts_explain_nothing
ktap_done
