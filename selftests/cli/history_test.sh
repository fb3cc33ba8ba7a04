#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

fncost=${FNCOST:-user/fncost}
samples=../shared/data
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# Eight nights of five functions. kfree costs 20% more from the sixth, and the third is a spike.
for night in 0 1 2 3 4 5 6 7; do
	awk -v night="$night" 'BEGIN {
		print "run,function,calls,time_ns"
		split("kfree kmalloc schedule vfs_read vfs_write", names)
		for (run = 1; run <= 8; run++)
			for (f = 1; f <= 5; f++) {
				ns = 1e6 * (1 + sin(night * 97 + run * 13 + f * f * 7) / 100)
				ns *= (f == 1 && night >= 5 ? 1.2 : 1) * (night == 2 ? 1.5 : 1)
				printf "%d,%s,1000,%d\n", run, names[f], ns
			}
	}' >"$tmp/night$night.csv"
done
printf 'build,time,jobs\n' >"$tmp/series.csv"
printf '%d,%d,%d\n' 1 10 50 2 10 50 3 10 50 4 12 50 5 12 40 6 12 40 7 12 40 >>"$tmp/series.csv"

# holds FILTER ARGUMENT...: the jq FILTER is true of the JSON report.
holds() {
	"$fncost" history --json "${@:2}" >"$tmp/json" && jq -en "input | $1" "$tmp/json"
}

recordings_give_causes() {
	holds '[.changes[] | .metric, .index, (.change_pct | round), .causes[0].function] ==
		["time", 5, 4, "kfree"] and [.metrics[0].outliers[].index] == [2] and
		[.metrics[0].segments[] | .first, .last] == [0, 4, 5, 7]' \
		"$tmp"/night[0-4].csv <(cat "$tmp/night5.csv") "$tmp"/night[67].csv
}

order_is_as_given() {
	holds '[.changes[] | .index, .verdict] == [3, "improvement"]' "$tmp"/night{7,6,5,4,3,1}.csv
}

# named DIRECTORY NAME...: the eight nights under those names.
named() {
	local night=0 name

	mkdir "$tmp/$1"
	for name in "${@:2}"; do
		cp "$tmp/night$night.csv" "$tmp/$1/$name.csv"
		night=$((night + 1))
	done
}

sorted_by_name() {
	named "$@" && holds '[.changes[] | .index, .verdict] == [5, "regression"]' "$tmp/$1"/* &&
		[ "$(jq -r '.labels[]' "$tmp/json" | xargs basename -s .csv | xargs)" = "${*:2}" ]
}

# From the fifth result on, the workload stops after a twentieth of its calls.
early_exit_is_no_improvement() {
	local result

	for result in 0 1 2 3 4 5 6 7; do
		awk -v result="$result" 'BEGIN {
			print "time,param:n,ksys_write,schedule"
			for (run = 1; run <= 8; run++)
				printf "%f,1,%d,%d\n", (result < 4 ? 1 : 0.4) + sin(result * 9 + run) / 500,
					result < 4 ? 20000 : 1000, result < 4 ? 4000 : 200
		}' >"$tmp/exit$result.csv"
	done
	holds '[.changes[] | .index, .verdict] == [4, null] and any(.notes[]; test("not judged"))' \
		"$tmp"/exit?.csv
}

hashes_have_no_order() {
	named hashes {9,1,8,2,7,3,6,4}abc123 &&
		expect 2 'alphabetical order' "$fncost" history "$tmp"/hashes/*
}

exported_series_agrees() {
	"$fncost" export --format series "$tmp"/night?.csv -o "$tmp/nights.csv" &&
		holds '[.changes[] | .index, .verdict] == [5, "regression"]' "$tmp/nights.csv"
}

need_samples() {
	[ -d "$samples/series" ] || ktap_skip "no $samples"
}

tcpd() {
	local score

	need_samples || return
	score=$(selftests/cli/tcpd_score.py "$fncost" "$samples/series/tcpd") || return
	echo "F1 $score"
	jq -en "$score >= 0.70"
}

tigerbeetle() {
	need_samples || return
	holds 'any(.changes[]; .index == 71) and all(.changes[]; .index > 12) and
		.metrics[0].outliers[0].index == 10' "$samples/series/tigerbeetle.csv"
}

# The parts of a sweep differ in their mean times by more than the kernels do.
sweeps_are_compared_at_equal_work() {
	local files=$samples/kernel-hackbench/sweep

	need_samples || return
	head -n 16 "$files.stock.csv" >"$tmp/a.csv"
	sed -n '1p; 17,31p' "$files.stock.csv" >"$tmp/b.csv"
	head -n 11 "$files.init_on_free.csv" >"$tmp/c.csv"
	sed 2,11d "$files.init_on_free.csv" >"$tmp/d.csv"
	holds '[.changes[].index] == [3] and (.changes[0].change_pct | . > 5 and . < 9)' \
		"$files.stock-again.csv" "$tmp"/{a,b,c,d}.csv "$files.init_on_free.csv"
}

ktap_run recordings_give_causes
ktap_run causes_in_text expect 0 '^ +1\. kfree: time' "$fncost" history "$tmp"/night?.csv
ktap_run order_is_as_given
ktap_run releases_are_sorted sorted_by_name releases v6.{1,2,8,9,10-rc2,10,10.1,11}
ktap_run dates_are_sorted sorted_by_name dates {27..31}-01-2025 0{1..3}-02-2025
ktap_run hashes_have_no_order
ktap_run early_exit_is_no_improvement
ktap_run exported_series_agrees
ktap_run each_metric holds '[.changes[] | .metric, .index, .change_pct, .verdict] ==
	["time", 3, 20, "regression", "jobs", 4, -20, null]' "$tmp/series.csv"
ktap_run unknown_direction expect 0 'not known whether more jobs' "$fncost" history "$tmp/series.csv"
ktap_run one_metric holds '[.changes[] | .metric, .verdict] == ["jobs", "regression"]' \
	--metric 'jobs[higher]' "$tmp/series.csv"
ktap_run threshold holds '.changes == []' --threshold 25 "$tmp/series.csv"
ktap_run unknown_metric expect 2 'only time, jobs' "$fncost" history --metric x "$tmp/series.csv"
ktap_run too_few expect 0 'too few results' "$fncost" history "$tmp"/night[01].csv
ktap_run no_series expect 2 'nor a Series CSV' "$fncost" history <(seq 5)
ktap_run spares_the_input expect 2 'is an input' "$fncost" history "$tmp/series.csv" -o "$tmp/series.csv"
ktap_run tcpd
ktap_run tigerbeetle
ktap_run sweeps_are_compared_at_equal_work
ktap_done
