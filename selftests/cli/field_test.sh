#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Other tools' results, in the shapes that users' files have. The inputs are in selftests/field.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

fncost=$(realpath "${FNCOST:-user/fncost}")
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
cd selftests/field || exit

# holds FILTER COMMAND...: the jq FILTER is true of the command's JSON.
holds() {
	"$fncost" "${@:2}" --json >"$tmp/json"
	jq -en "input | $1" "$tmp/json"
}

# changes CASE EXPECTED: each change's metric, row, percentage and verdict.
changes() {
	holds "[.changes[] | .metric, .index, (.change_pct | round), .verdict] == $2" \
		history "$1/results.csv"
}

# compared CASE PERCENT SECONDS: the change, and the time of a run in BASE.
compared() {
	holds "(.change_pct | round) == $2 and (.base.time_s / $3 - 1 | fabs) < 0.01" \
		compare --same-inputs "$1"/base.* "$1"/new.*
}

cpu_share_is_unchanged() {
	holds ".metric == \"task-clock\" and (.change_pct | fabs) < 0.5 and
		(.metrics[0].base / $2 - 1 | fabs) < 0.01 and (.total.change_pct | fabs) < 0.5" \
		compare "$1"/{base,new}.txt
}

# runs FILE HEADING VALUE: a Runs CSV with one metric near VALUE.
runs() {
	awk -v heading="$2" -v value="$3" 'BEGIN {
		print "time,param:n,metric:" heading
		for (i = 1; i <= 8; i++)
			printf "1.00%d,1,%g\n", i, value * (1 + i / 1000)
	}' >"$tmp/$1"
}

# git bisect must not take the commit for good, nor for bad.
every_run_failed() {
	"$fncost" compare hyperfine-all-failed/{base,new}.json >"$tmp/out" 2>&1
	[ $? -ge 125 ] && tr -s ' \n' ' ' <"$tmp/out" | grep 'exited with status 1'
}

no_value_in_common() {
	expect 125 'different values of mb' "$fncost" compare hyperfine-disjoint-parameters/{base,new}.json
}

# One boot a side is never "unchanged".
go_counts_are_runs() {
	holds '.base.runs == 6 and .new.runs == 6 and .verdict == "regression" and
		[.metrics[] | select(.name | endswith(".time_per_op")) | .name, (.change_pct | round), .verdict] ==
		["Push-8.time_per_op", 25, "regression", "Drain/n=64-8.time_per_op", 0, "unchanged"]' \
		compare --same-boot go-benchmark/{base,new}.txt
}

go_alone_or_cut() {
	grep -v Drain go-benchmark/base.txt >"$tmp/base.txt"
	grep -v Drain go-benchmark/new.txt >"$tmp/new.txt"
	head -n 6 go-benchmark/new.txt >"$tmp/cut.txt"
	holds '(.change_pct | round) == 25' compare "$tmp"/{base,new}.txt &&
		expect 128 'cut.txt: .*did not end' "$fncost" compare "$tmp"/{base,cut}.txt
}

# The jitter rose fourfold, and is not the score.
netperf_selectors() {
	local side

	for side in base new; do
		cp "netperf-selectors/$side.txt" "$tmp/output.txt"
		"$fncost" record --no-module -r 5 -o "$tmp/$side.fnc" -- cat "$tmp/output.txt" || return
	done
	holds '.verdict == "regression" and (.change_pct | round) == 25' compare "$tmp"/{base,new}.fnc
}

units_are_converted() {
	runs us.csv 'latency[us]' 500
	runs ms.csv 'latency[ms]' 0.5
	holds '.metrics[0] | .unit == "us" and (.value.change_pct | fabs) < 0.01' \
		compare "$tmp"/{us,ms}.csv &&
		holds '(.metrics[1].values | map(round) | unique) == [502]' history "$tmp"/{us,ms,us,ms}.csv
}

other_units_are_refused() {
	runs bits.csv 'throughput[10^6bits/s]' 800
	runs bytes.csv 'throughput[MBytes/s]' 95
	expect 128 'but in MBytes/s' "$fncost" compare "$tmp"/{bits,bytes}.csv &&
		expect 2 'in 10.6bits/s in .*but in MBytes/s' "$fncost" history "$tmp"/{bits,bytes}.csv
}

ktap_run counters_need_a_function expect 2 "needs 'function'" \
	"$fncost" report counters-no-function/counters.csv
ktap_run remarks compared csv-remarks-column 15 0.8
ktap_run remarks_are_named expect 0 "'remarks' is left out" \
	"$fncost" report csv-remarks-column/base.csv
ktap_run every_run_failed
ktap_run no_value_in_common
ktap_run go_counts_are_runs
ktap_run go_alone_or_cut
ktap_run netperf_selectors
ktap_run units_are_converted
ktap_run other_units_are_refused

ktap_run megabytes_a_second changes history-direction-mb-s '["read_mb_s", 8, -25, "regression"]'
ktap_run nanoseconds_a_call changes history-direction-nanosecs \
	'["stress-ng.usersyscall.nanosecs_per_syscall", 8, 20, "regression"]'
ktap_run long_format changes history-long-format '["pipe_latency", 6, 30, "regression"]'
ktap_run newest_first changes history-newest-first '["boot_time_ms", 10, 25, "regression"]'
ktap_run no_labels changes history-no-label-column '["latency_us", 8, 30, "regression"]'
ktap_run short_noisy_level changes history-three-row-level \
	'["latency_us", 8, 45, "regression", "latency_us", 11, -31, "improvement"]'

ktap_run perf_hybrid holds '(.phases.model.mean_s * 1000 | round) == 801' \
	report perf-hybrid-time/stat.txt
ktap_run perf_cgroups holds '.phases.model.mean_s == 2 and [.metrics[].median] == [2000, 915]' \
	report perf-per-cgroup/stat.txt
ktap_run perf_plain_text compared perf-plain-text 15 1.2
ktap_run perf_colon compared perf-separator-colon 10 0.5
ktap_run perf_slash compared perf-separator-slash 10 0.5
ktap_run perf_old_clock compared perf-task-clock-old-unit 0 0.25
ktap_run perf_new_clock cpu_share_is_unchanged perf-task-clock-units 600
ktap_run perf_interval_lengths cpu_share_is_unchanged perf-interval-lengths 800
ktap_done
