#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# fncost diagnose, on constructed tables and on measured ones.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

FNCOST=${FNCOST:-user/fncost}
RAJA=../shared/data/rajaperf-counters
HITM=MEM_LOAD_L3_HIT_RETIRED:XSNP_HITM
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# table NAME [VAR=VALUE]...
table() {
	awk -f selftests/cli/counters.awk runs=10 functions=12 noise=0.03 scale=1 from=1 seed=2 \
		"${@:2}" /dev/null >"$tmp/$1"
}

# gives STATUS FILTER BASE NEW [OPTION]...: the jq filter is true of the JSON.
gives() {
	"$FNCOST" diagnose --json "${@:3}" >"$tmp/out.json"
	set -- $? "$@"
	[ "$1" -eq "$2" ] && jq -en "def named: [.functions[] | select(.anomalous)];
		def odd: [.runs[] | select(.anomalous).run];
		def causes: named | map({(.name): .cause}) | add; input | $3" "$tmp/out.json" && return
	echo "exit status $1; wanted $2 and $3"
	"$FNCOST" diagnose "${@:4}"
	return 1
}

# judged STATUS FILTER [VAR=VALUE]...: the same for a new table against the usual base.
judged() {
	table new.csv "${@:3}" && gives "$1" "$2" "$tmp/base.csv" "$tmp/new.csv"
}

larger_inputs_are_no_anomaly() {
	judged 0 '.verdict == "unchanged" and odd == [] and named == [] and (.runs | length) == 10
		and (.functions | length) == 12 and .functions[0].event == null' scale=5
}

# Sharing and remote memory bring cache misses with them, which cost more than their own events.
each_cause_is_named() {
	local plant="f1:$HITM:30,f1:LLC-load-misses:3,f2:node-load-misses:20,f2:LLC-load-misses:2"

	plant+=,f3:LLC-load-misses:3,f4:L1-icache-load-misses:4,f5:dTLB-load-misses:6
	plant+=,f6:branch-misses:3,f7:page-faults:40,f8:instructions:1.5,f9:cycles:1.6
	judged 1 '(odd | length) == 10 and causes == {f1: "sharing", f2: "numa", f3: "data_cache",
			f4: "instruction_cache", f5: "tlb", f6: "branch_misses", f7: "page_faults",
			f8: "instructions", f9: "stalls"} and
		(named | sort_by(.name) | map(.event)) == ["'"$HITM"'", "node-load-misses",
			"LLC-load-misses", "L1-icache-load-misses", "dTLB-load-misses",
			"branch-misses", "page-faults", "instructions", "cycles"]' plant="$plant"
}

text_gives_evidence_and_a_command() {
	table new.csv plant="f3:$HITM:100"
	expect 1 '^   1\. f3: cache-line contention' "$FNCOST" diagnose "$tmp/"{base,new}.csv >"$tmp/out" &&
	grep -q "$HITM: .* -> .* a call" "$tmp/out" && grep -q '\$ perf c2c record' "$tmp/out" &&
	grep -q 'autoencoder .*limit.*robust .*limit' "$tmp/out" && ! grep '.\{73\}' "$tmp/out"
}

fewer_instructions_are_no_regression() {
	judged 0 '.verdict == "improvement" and causes == {f4: null} and named[0].event == "instructions"
		and named[0].direction == "better"' plant=f4:instructions:0.4
}

a_few_more_misses_take_a_second_boot() {
	judged 125 '(.reason | test("another boot")) and named[0].name == "f5" and
		named[0].may_be_luck' plant=f5:LLC-load-misses:1.5 &&
	gives 1 'causes == {f5: "data_cache"}' "$tmp/"{base,new}.csv --same-boot
}

only_the_bad_runs_are_flagged() {
	judged 1 'odd == ["r7", "r8", "r9", "r10"]' plant=f5:branch-misses:3 from=7 &&
	judged 125 'odd == ["r10"]' plant=f5:branch-misses:9 from=10 &&
	judged 1 'odd == ["r1"]' plant=f5:branch-misses:9 runs=1
}

one_wild_run_in_base_hides_nothing() {
	table wild.csv seed=1 plant=f5:branch-misses:9 from=10
	table new.csv plant=f5:branch-misses:3
	gives 1 'causes == {f5: "branch_misses"}' "$tmp/"{wild,new}.csv
}

events_may_take_turns() {
	table turns.csv seed=1 turns=1 runs=12
	table new.csv turns=1 plant=f2:node-load-misses:30
	gives 1 'causes == {f2: "numa"} and (odd | length) >= 5' "$tmp/"{turns,new}.csv
}

events_may_be_spelt_otherwise() {
	table new.csv plant=f6:branch-misses:3
	sed -i '1s/branch-misses/Branch_Misses/' "$tmp/new.csv"
	gives 1 'causes == {f6: "branch_misses"}' "$tmp/"{base,new}.csv
}

calls_need_not_be_counted() {
	table uncounted.csv seed=1 uncounted=1
	table new.csv uncounted=1 scale=3 plant=f8:instructions:2
	gives 1 'causes == {f8: "instructions"} and (.notes[0] | test("size of input"))' \
		"$tmp/"{uncounted,new}.csv || return
	table uncounted.csv seed=1 uncounted=1 functions=2
	table new.csv uncounted=1 functions=2 scale=3
	gives 0 'odd == []' "$tmp/"{uncounted,new}.csv
}

# Both events stay in their usual range, but no longer move together.
the_autoencoder_sees_a_broken_relation() {
	local make='END { print "run,function,calls,instructions,l2-misses,LLC-misses"
		for (r = 0; r < runs; r++) {
			x = exp(sin(r * r + shift))
			printf "%d,f,1000,1e8,%d,%d\n", r, 4e6 * x, 1e6 * x ^ power
		} }'

	awk "$make" runs=60 shift=0 power=1 /dev/null >"$tmp/tied.csv"
	awk "$make" runs=10 shift=1 power=1 /dev/null >"$tmp/same.csv"
	awk "$make" runs=10 shift=1 power=-1 /dev/null >"$tmp/new.csv"
	gives 0 'odd == []' "$tmp/"{tied,same}.csv &&
	gives 0 'odd == []' "$tmp/"{tied,new}.csv --method robust &&
	gives 1 '(odd | length) >= 7' "$tmp/"{tied,new}.csv
}

results_follow_the_seed() {
	table new.csv plant=f5:branch-misses:3
	for seed in 7 7 8; do
		"$FNCOST" diagnose --json --seed "$seed" "$tmp/"{base,new}.csv | jq .functions | cksum
	done | uniq | wc -l | grep -x 2
}

too_little_is_inconclusive() {
	table short.csv runs=4
	table more.csv functions=20
	printf 'time,read\n1,2\n2,4\n' >"$tmp/runs.csv"
	printf 'run,function,other\n1,f1,2\n' >"$tmp/other.csv"
	gives 125 '(.reason | test("BASE has 4 runs")) and .runs[0].anomalous == null' \
		"$tmp/"{short,base}.csv &&
	gives 125 '.reason | test("says too little")' "$tmp/"{base,more}.csv &&
	gives 125 '.reason | test("no event in common")' "$tmp/"{base,other}.csv &&
	gives 125 '.reason | test("BASE has no events")' "$tmp/"{runs,base}.csv &&
	gives 125 '.reason | test("for each CPU")' "$tmp/"{base,base}.csv --per-cpu
}

compare_includes_the_diagnosis() {
	table new.csv plant=f6:branch-misses:3
	printf 'time,read\n1,2\n2,4\n' >"$tmp/runs.csv"
	"$FNCOST" compare "$tmp/"{base,new}.csv | grep -A1 '^Counters: 1 of 12' | grep 'f6: branch' &&
	"$FNCOST" compare --json "$tmp/"{base,new}.csv |
		jq -en 'input | .diagnosis.functions | map(.name) == ["f6"]' &&
	"$FNCOST" compare --json "$tmp/"{runs,runs}.csv | jq -en 'input | .diagnosis == null'
}

bad_usage_aborts_a_bisect() {
	expect 128 'two files' "$FNCOST" diagnose "$tmp/base.csv" &&
	expect 128 'missing.csv' "$FNCOST" diagnose "$tmp/"{base,missing}.csv &&
	expect 128 'autoencoder, robust or both' "$FNCOST" diagnose --method x "$tmp/"{base,base}.csv &&
	expect 128 'is an input' "$FNCOST" diagnose -o "$tmp/base.csv" "$tmp/"{base,base}.csv &&
	expect 0 '^Example' "$FNCOST" diagnose --help
}

# The times, from which the labels come, are cut out.
measured_counters() {
	local name slower

	[ -d "$RAJA" ] || ktap_skip "needs $RAJA"
	for name in train normal anomalous; do
		cut -d, -f1,2,4- "$RAJA/$name.csv" >"$tmp/$name.csv"
	done
	slower=$(awk -F, '$3 ~ /^slower/ { printf "\"%s\",", $1 }' "$RAJA/function_labels.csv")
	gives 0 '(.runs | length) == 30 and odd == [] and named == []' "$tmp/"{train,normal}.csv &&
	gives 1 "(odd | length) == 10 and ([${slower%,}] | length) == 17 and
		([${slower%,}] - (named | map(.name)) | length) <= 2" "$tmp/"{train,anomalous}.csv
}

table base.csv seed=1
ktap_run larger_inputs_are_no_anomaly
ktap_run each_cause_is_named
ktap_run text_gives_evidence_and_a_command
ktap_run fewer_instructions_are_no_regression
ktap_run a_few_more_misses_take_a_second_boot
ktap_run only_the_bad_runs_are_flagged
ktap_run one_wild_run_in_base_hides_nothing
ktap_run events_may_take_turns
ktap_run events_may_be_spelt_otherwise
ktap_run calls_need_not_be_counted
ktap_run the_autoencoder_sees_a_broken_relation
ktap_run results_follow_the_seed
ktap_run too_little_is_inconclusive
ktap_run compare_includes_the_diagnosis
ktap_run bad_usage_aborts_a_bisect
ktap_run measured_counters
ktap_done
