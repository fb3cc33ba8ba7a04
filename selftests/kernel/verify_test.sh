#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# doctor --verify passes on a sound machine, and names each fault that is planted in it.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/machine.sh
. "$(dirname "$0")/lib/machine.sh"

settings() {
	cat /proc/sys/kernel/perf_event_* /proc/sys/kernel/sched_* /sys/kernel/tracing/enabled_functions
}

verify() {
	fncost doctor --verify --json -o page.json
	status=$?
	jq -r '.checks[] | "\(.status) \(.name): \(.detail)"' page.json | sed -n '/ machine:/,$p'
	return "$status"
}

# fails NAME PATTERN: that check fails in those words, and no other does.
fails() {
	verify
	[ $? -eq 2 ] && holds page.json "[.checks[] | select(.status == \"fail\")] |
		length == 1 and .[0].name == \"$1\" and (.[0].detail | test(\"$2\")) and .[0].fix"
}

passes() {
	settings >before && verify && settings | cmp - before &&
	holds page.json '.resolution_pct < 2 and ["machine", "counts", "times", "stacks", "overhead",
		"steal", "noise"] - [.checks[] | select(.status == "ok").name] == []' &&
	! grep -e panic= -e "\"$(hostname)\"" page.json
}

passes_with_a_pmu() {
	with_pmu 100 0 verify && holds page.json 'any(.checks[]; .name == "counters" and .status == "ok")'
}

few_files() (
	# shellcheck disable=SC3045 # busybox has it
	ulimit -n 30 && fails files 'the hard limit is 30'
)

ktap_run passes
ktap_run passes_with_a_pmu
ktap_run slow_pmu with_pmu 100 1000 fails counters 'a read of the PMU takes 1[0-9]{3} ns'
ktap_run wrong_pmu with_pmu 110 0 fails counters 'instructions [+]10[.][0-9]% wrong'
ktap_run steal with_steal 2 0 fails steal 'took (1[.][89]|2[.][01])%'
ktap_run few_files
ktap_done
