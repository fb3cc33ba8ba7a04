#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What top and --threads refuse before they reach for the module.
. selftests/harness/ktap.sh

fncost=${FNCOST:-user/fncost}

no_terminal() {
	expect 2 'needs a terminal.*--batch' "$fncost" top
}

useless_terminal() {
	local type

	for type in dumb no-such-terminal; do
		expect 2 "type '$type'.*--batch" env TERM="$type" script -qec "$fncost top" /dev/null ||
			return
	done
}

bad_options() {
	expect 2 "cannot sort by 'size'.*per-call" "$fncost" top -b --sort size &&
	expect 2 'p99 needs timed calls' "$fncost" top -b --sort p99 --count-only &&
	expect 2 '--delay takes a time' "$fncost" top -b -d 0 &&
	expect 2 '--iterations takes a whole number' "$fncost" top -b -n 0 &&
	expect 2 "no command such as 'ls'" "$fncost" top -b -- ls &&
	expect 2 'no-such.fnc' "$fncost" top -b --baseline no-such.fnc
}

bad_threads() {
	expect 2 "threads takes cpu.*'socket'" "$fncost" top -b --threads socket &&
	expect 2 'CPU 0 has two readers' "$fncost" stat --threads=0/0:0/0 -- true &&
	expect 2 "no CPU in '16000'" "$fncost" record -o no-such.fnc --threads=0/16000 -- true
}

ktap_run no_terminal
ktap_run useless_terminal
ktap_run bad_options
ktap_run bad_threads
ktap_done
