#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# fncost compare, on planted tables and on measured ones.
. selftests/harness/ktap.sh

FNCOST=${FNCOST:-user/fncost}
DATA=../shared/data
HACKBENCH=$DATA/kernel-hackbench
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# table NAME [VAR=VALUE]...: a read costs 2 us and a write 5 us, times "cost".
table() {
	awk 'END {
		print "time," (params ? "param:size," : "") "read,write,idle"
		for (i = 0; i < runs; i++) {
			size = 1 + i % 5
			reads = int(volume * size * (9000 + i * 7919 % 2000))
			writes = int(volume * (3000 + i * 104729 % 997 * size))
			time = cost * (2e-6 * reads + 5e-6 * writes) * (1 + 0.002 * sin(i * i))
			if (unrelated)
				time = 1 + unrelated * sin(i * i * 7)
			print time "," (params ? size "," : "") reads "," writes "," 50 + i * 31 % 17
		}
	}' runs=40 cost=1 volume=1 params=1 "${@:2}" /dev/null >"$tmp/$1"
}

# The tables are made with no luck of a boot in them.
compare() {
	"$FNCOST" compare --same-boot "$@"
}

# holds CONDITION COMMAND...: its JSON meets the Python CONDITION, with the keys as names.
holds() {
	"${@:2}" --json | python3 -c '
import json, sys
report = json.load(sys.stdin)
if not eval("(" + sys.argv[1] + ")", dict(report)):
    sys.exit(f"not true: {sys.argv[1]}\n{report}")' "$1"
}

needs_data() {
	[ -d "$DATA" ] || ktap_skip "needs $DATA"
}

exit_statuses_suit_git_bisect() {
	table faster cost=0.9 && table one runs=1 &&
		expect 0 'Verdict: unchanged' compare "$tmp/base" "$tmp/base" &&
		expect 0 'Verdict: improvement' compare "$tmp/base" "$tmp/faster" &&
		expect 1 'Verdict: regression' compare "$tmp/base" "$tmp/dearer" &&
		expect 0 'unchanged' compare "$tmp/base" "$tmp/dearer" --threshold 10 &&
		expect 125 'too few runs' compare "$tmp/one" "$tmp/one" &&
		expect 128 'missing' compare "$tmp/base" "$tmp/missing" &&
		expect 128 'two recordings' compare "$tmp/base" &&
		expect 128 'cannot write' compare "$tmp/base" "$tmp/dearer" -o "$tmp/no/dir"
}

volume_counts_only_for_the_same_inputs() {
	table a params=0 && table b params=0 volume=1.6 &&
		holds 'verdict == "regression" and judged == "total" and abs(change_pct - 20) < 1 and
		       [c["function"] for c in changed_counts] in (["read", "write"], ["write", "read"])
		       and causes == [] and no_causes_reason and overhead_pct is None' \
			compare "$tmp/base" "$tmp/more" &&
		holds 'verdict == "unchanged" and judged == "cost"' compare "$tmp/a" "$tmp/b" &&
		holds 'verdict == "regression"' compare "$tmp/a" "$tmp/b" --same-inputs
}

a_missing_function_is_not_zero_calls() {
	cut -d, -f1-3,5 "$tmp/base" >"$tmp/lacking"
	holds 'abs(cost["change_pct"]) < 1 and abs(volume["change_pct"]) < 0.01 and
	       "did not count write" in notes[0]' compare "$tmp/base" "$tmp/lacking"
}

times_are_the_fallback() {
	holds 'verdict == "regression" and "no function in common" in basis and
	       cost["change_pct"] is None' compare "$tmp/base" "$tmp/foreign" &&
		table noise unrelated=0.3 &&
		holds 'judged == "total" and "explain nothing" in basis' \
			compare "$tmp/noise" "$tmp/noise"
}

one_run_asks_for_more() {
	table one runs=1 &&
		holds 'verdict == "inconclusive" and interval_pct == [None, None] and
		       needs["runs"] == [9, 9] and mann_whitney_p is None' compare "$tmp/one" "$tmp/one" &&
		expect 125 'needs about 9 more runs of BASE and 9 of NEW' \
			compare "$tmp/one" "$tmp/one"
}

# Pitfall: an empty report on a copied file.
no_function_in_common_and_unknown_inputs() {
	table a params=0 && sed '1s/read,write,idle/x,y,z/' "$tmp/a" >"$tmp/b" &&
		expect 125 'no function in common' compare "$tmp/a" "$tmp/b" &&
		holds 'change_pct is None and needs is None' compare "$tmp/a" "$tmp/b"
}

nan_is_refused_with_its_line() {
	sed '4s/^[^,]*/NaN/' "$tmp/base" >"$tmp/nan" &&
		expect 128 'nan.*4' compare "$tmp/base" "$tmp/nan"
}

residuals_are_listed_and_ranked() {
	holds 'cliffs_delta == 1 and mann_whitney_p < 1e-13 and
	       [r["side"] for r in residuals] == ["base"] * 40 + ["new"] * 40 and
	       all(abs(r["actual_s"] / r["predicted_s"] - 1 - r["residual_pct"] / 100) < 1e-6 and
		   abs(r["residual_pct"] - 5 * (r["side"] == "new")) < 0.5 for r in residuals)' \
		compare "$tmp/base" "$tmp/dearer" &&
		expect 1 'Model: 3 functions' compare "$tmp/base" "$tmp/dearer" >"$tmp/text" &&
		! grep 'p = ' "$tmp/text"
}

# with_tail NAME MICROSECONDS: base, with a latency that one run failed to report.
with_tail() {
	awk -v us="$2" '{
		print $0 "," (NR == 1 ? "metric:p99[us]" : NR == 5 ? "" : us * (1 + 0.1 * sin(NR)))
	}' "$tmp/base" >"$tmp/$1"
}

# Pitfall: passing a worse tail for a better median.
a_tail_can_decide() {
	with_tail short 338 && with_tail long 676 &&
		holds 'verdict == "regression" and metric == "p99" and abs(change_pct - 100) < 1 and
		       metrics[0]["tail"] and metrics[0]["runs"] == [39, 39] and
		       abs(cost["change_pct"]) < 0.1' compare "$tmp/short" "$tmp/long" &&
		expect 1 'p99, us .* regression' compare "$tmp/short" "$tmp/long" &&
		expect 0 'no values of p99' compare "$tmp/short" "$tmp/base"
}

reports_fit_72_columns() {
	local name

	name=$(printf 'long_%.0s' {1..30})
	sed -i "1s/read/$name/" "$tmp/base" "$tmp/more"
	{
		compare "$tmp/base" "$tmp/more"
		compare "$tmp/short" "$tmp/long"
		"$FNCOST" model "$tmp/base" --predict "$tmp/more"
	} >"$tmp/text"
	grep -q long_long "$tmp/text" && ! grep '.\{73\}' "$tmp/text"
}

# pair KIND VARIANT CONDITION
pair() {
	holds "$3" "$FNCOST" compare "$HACKBENCH/$1.stock.csv" "$HACKBENCH/$1.$2.csv"
}

measured_kernels() {
	local neither='verdict in ("unchanged", "inconclusive")' worse='verdict == "regression"'

	needs_data || return
	pair fixed stock-again "$neither"' and "cost is unchanged" in caveat and needs' &&
		pair sweep stock-again "$neither" &&
		pair fixed init_on_free "$worse and 4 < change_pct < 6.5" &&
		pair sweep init_on_free "$worse and 6 < change_pct < 8.5" &&
		pair fixed slub_debug "$worse and 24 < change_pct < 37" &&
		pair sweep slub_debug "$worse and 24 < change_pct < 37" &&
		pair sweep no-init_on_alloc 'verdict == "improvement" and -8 < change_pct < -5' &&
		pair fixed no-init_on_alloc "$neither"' and cost["change_pct"] < -3 and
					     volume["change_pct"] > 5'
}

measured_delays_in_a_program() {
	local runs=$DATA/paper-runs/sjeng/entropy_correlation file

	needs_data || return
	for file in "$runs".delay-*.csv; do
		holds "(verdict == 'regression') == ('-low-' not in '$file')" \
			compare "$runs.clean.csv" "$file" || return
	done
}

table base
table dearer cost=1.05
table more volume=1.2
sed '1s/read,write,idle/a,b,c/' "$tmp/dearer" >"$tmp/foreign"

ktap_run exit_statuses_suit_git_bisect
ktap_run volume_counts_only_for_the_same_inputs
ktap_run a_missing_function_is_not_zero_calls
ktap_run times_are_the_fallback
ktap_run one_run_asks_for_more
ktap_run no_function_in_common_and_unknown_inputs
ktap_run nan_is_refused_with_its_line
ktap_run residuals_are_listed_and_ranked
ktap_run a_tail_can_decide
ktap_run reports_fit_72_columns
ktap_run measured_kernels
ktap_run measured_delays_in_a_program
# offers OUTPUT SCORE: a command of a set time prints OUTPUT, and the --metric that is offered finds SCORE.
offers() {
	local metric

	rm -f "$tmp"/set-*.fnc
	"$FNCOST" record --no-module -r 2 --warmup 0 -o "$tmp/set-base.fnc" -- printf "$1" &&
		sqlite3 "$tmp/set-base.fnc" 'UPDATE runs SET time_s = 5.01 + 0.001 * id, wall_s = 5.01' &&
		expect 125 "^  This matches: --metric 'score" "$FNCOST" compare "$tmp"/set-base.fnc{,} || return
	metric=$("$FNCOST" compare --json "$tmp"/set-base.fnc{,} | jq -r .metric_to_add)
	"$FNCOST" record --no-module -r 2 --warmup 0 -o "$tmp/set-new.fnc" --metric "$metric" -- printf "$1" &&
		"$FNCOST" report --json "$tmp/set-new.fnc" | jq -e ".metrics[0].median == $2"
}

ktap_run a_metric_is_offered_by_its_unit offers 'did 8123.5 requests per second\n3 errors/s in 5 s\n' 8123.5
ktap_run a_metric_is_offered_by_its_label offers 'threads: 4\nthroughput:  977\ntime: 5\n' 977
ktap_done
