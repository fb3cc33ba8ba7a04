#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What a recording with no options costs, by the guest's instruction clock.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

if ! clock_counts_instructions; then
	echo "1..0 # SKIP needs a clock that counts instructions"
	exit 4
fi

# records FILE ARGUMENT...: leaves its time and that of its plan in FILE.json.
records() {
	file=$1
	shift
	read -r began _ </proc/uptime
	fncost record -o "$file" "$@" 2>log || return
	read -r ended _ </proc/uptime
	cat log
	plan=$(sed -n 's/^Plan: .* in about \([0-9]*\) s.*/\1/p' log)
	fncost report --json "$file" |
		jq ". + { took: ($ended - $began), plan: $plan, bytes: $(wc -c <"$file") }" >"$file.json" &&
		jq -r '"\(.took) s for runs of \(.phases.bare.mean_s) s, in \(.bytes) bytes"' "$file.json" >>figures
}

KEEPS_TO_THE_PLAN='(.plan - .took | fabs) <= 0.3 * .took and .bytes <= 3e6'
MOST_RUNS='(if .phases.model | .max_s <= 1.01 * .min_s then 40 else 80 end)'
KEEPS_TO_THE_LIMIT=".took <= ([5, $MOST_RUNS * .phases.bare.mean_s] | max) and $KEEPS_TO_THE_PLAN"

short_runs_take_five_seconds() {
	records short.fnc -- hackbench -g 1 -f 4 -l 30 && holds short.fnc.json ".took <= 5 and $KEEPS_TO_THE_PLAN"
}

# shellcheck disable=SC2016 # jq expands it
only_the_hottest_functions_are_timed() {
	holds short.fnc.json '[.functions[] | select(.samples > 0) | .name] as $timed |
		($timed | length) <= 256 and (.functions | length) > 800 and any($timed[]; . == "vfs_write") and
		any(.functions[]; .samples == 0 and .self_ns_per_call > 0)'
}

# The kernel frees the frames of timed calls a little later, which takes up to 1.5 ms.
no_run_pays_for_the_timing_runs() {
	fncost record -o even.fnc --survey-runs 3 --runs 3 -- getppid_loop 25000 /dev/null 2>log &&
	fncost report --json even.fnc >even.json &&
	holds even.json '.phases.timing.runs > 0 and (.phases.bare | .max_s <= 1.02 * .min_s)'
}

steady_runs_take_forty_times_one() {
	records steady.fnc -- sh -c "$(job 'leaf 10000 30000')" &&
	holds steady.fnc.json ".took <= 40 * .phases.bare.mean_s and $KEEPS_TO_THE_PLAN"
}

# Here the limit is tightest: forty runs take five seconds, of which the kernel needs two.
runs_of_an_eighth_of_a_second_keep_to_it() {
	records dense.fnc -- getppid_loop 374000 /dev/null &&
	records middling.fnc -- dd if=/dev/zero of=/dev/null bs=1 count=89000 &&
	records sparse.fnc -- sh -c "$(job 'leaf 10000 12300')" || return
	for file in dense middling sparse; do
		holds "$file.fnc.json" "$KEEPS_TO_THE_LIMIT" || return
	done
}

# finds FUNCTION BASE: a repeat of BASE has no cause, and one with a kprobe there has that one first.
finds() {
	rm -f same.fnc slow.fnc
	records same.fnc --like "$2" && sh -c "$(job "plant 1 2 $1")" || return
	sleep 1 # until the kernel has turned its breakpoint into a jump
	records slow.fnc --like "$2"
	sh -c "$(job uproot)"
	fncost compare --json "$2" same.fnc >same.json
	fncost compare --json "$2" slow.fnc >slow.json
	holds same.fnc.json "$KEEPS_TO_THE_LIMIT" && holds slow.fnc.json "$KEEPS_TO_THE_LIMIT" &&
	holds same.json '.verdict == "unchanged" and .causes == []' &&
	jq '{ verdict, change_pct, causes: [.causes[] | { function, kind, change_ns }] }' slow.json >found.json &&
	holds found.json ".causes[0].function == \"$1\""
}

the_fewest_runs_still_find_a_cause() {
	finds vfs_write middling.fnc && holds found.json '.verdict == "regression" and (.causes | length) == 1'
}

# A little more work, such as a probe's, can make this one pair of tasks switch half as often again.
# Those further calls are causes too, but nothing else is.
a_workload_with_two_modes_does_as_well() {
	records pair.fnc -- hackbench -g 1 -f 1 -l 16000 -s 2000 &&
	holds pair.fnc.json "$KEEPS_TO_THE_LIMIT" && finds sock_write_iter pair.fnc &&
	holds found.json 'all(.causes[1:][]; .kind == "calls")'
}

# This can fail: the model's probes move the workload to its other mode, on one side or both.
its_change_is_that_of_its_bare_runs() {
	jq -s '{ bare: (100 * (.[1].phases.bare.mean_s / .[0].phases.bare.mean_s - 1)), judged: .[2].change_pct,
		verdict: .[2].verdict }' \
		pair.fnc.json slow.fnc.json slow.json >sizes.json &&
	holds sizes.json '.verdict == "inconclusive" or (.judged - .bare | fabs) <= 2'
}

# Counting fixture_dear is priced at under 1% of a run, and takes 5%.
dear_probes_are_kept_if_there_is_no_time() {
	records tight.fnc -- sh -c "$(job 'dear 5600 1000'); $(job 'leaf 168 400000')" &&
	holds tight.fnc.json "$KEEPS_TO_THE_LIMIT"' and any(.notes[]; test("no time to try cheaper"))'
}

ktap_run short_runs_take_five_seconds
ktap_run only_the_hottest_functions_are_timed
ktap_run no_run_pays_for_the_timing_runs
ktap_run steady_runs_take_forty_times_one
ktap_run runs_of_an_eighth_of_a_second_keep_to_it
ktap_run the_fewest_runs_still_find_a_cause
ktap_run a_workload_with_two_modes_does_as_well
ktap_run its_change_is_that_of_its_bare_runs
ktap_run dear_probes_are_kept_if_there_is_no_time
sed 's/^/# /' figures
ktap_done
