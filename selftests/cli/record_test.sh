#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What record and stat refuse before they go near the kernel.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

fncost=${FNCOST:-user/fncost}
dir=$(mktemp -d) || exit 1
trap 'rm -rf "$dir"' EXIT

# refuses PATTERN OPTION...: and leaves no file behind.
refuses() {
	pattern=$1
	shift
	expect 2 "$pattern" "$fncost" record -o "$dir/out.fnc" "$@" && [ ! -e "$dir/out.fnc" ]
}

ktap_run no_output expect 2 "with -o FILE" "$fncost" record -- true
ktap_run no_directory expect 2 "No such file" "$fncost" record -o "$dir/a/b.fnc" -- true
ktap_run no_workload refuses "give a command"
ktap_run two_workloads refuses "--duration or a command" --duration 1 -- true
ktap_run two_scopes refuses "--tree or --pid" --tree -p 1 -- true
ktap_run no_runs refuses "--runs takes a whole number" -r 0 -- true
ktap_run bad_time refuses "--max-time takes a time" --max-time soon -- true
ktap_run bad_budget refuses "--budget takes a number" --budget 1% -- true
ktap_run bad_cpus refuses "3-1" -C 3-1 -- true
ktap_run bad_cgroup refuses "no cgroup 'nowhere'" -G nowhere -- true
ktap_run unused_param refuses 'write \{n\} where' --param n=1,2 -- true
ktap_run bad_metric refuses "NAME=REGEX" --metric ops -- true
ktap_run suspects_alone refuses "goes with --like" --suspects x -- true
ktap_run missing_base refuses "absent.fnc" --like "$dir/absent.fnc"
ktap_run unknown_option refuses "unknown option --fast" --fast -- true
ktap_run events_without_timing expect 2 "--count-only or --event" \
	"$fncost" stat --count-only -e cycles -- true
ktap_run bad_sort_key expect 2 "sort" "$fncost" stat --sort colour -- true
ktap_done
