#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
. selftests/harness/ktap.sh

fncost=${FNCOST:-user/fncost}
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
fnc=$tmp/a.fnc csv=$tmp/a.csv

sqlite3 "$fnc" <selftests/unit/recording-v1.sql
sqlite3 "$fnc" "
	INSERT INTO runs VALUES (1, 'model', 0, 1, 2, 2, 1, 0.03, 50, 0);
	UPDATE functions SET flags = 1 WHERE id = 1;
	INSERT INTO lists VALUES ('notes', 0, 'Mind the ' || char(27) || 'gap.')"
printf 'time,rare,hot,idle\n1,1,100,0\n3,2,300,0\n' >"$csv"

# holds FILTER ARGUMENT...: the jq FILTER is true of the JSON report.
holds() {
	"$fncost" report --json "${@:2}" >"$tmp/json" && jq -en "input | $1" "$tmp/json"
}

json_has_the_contract() {
	holds '.runs == 1 and .overhead_pct == 1.5 and .lost == 3 and .ledger.lost.pmu == 3 and
		.clocks == ["kernel_function_1"] and (.selected | length) == 2 and
		(.functions[1] | .name == "kernel_function_1" and .module == "ext4" and
			.calls == 1001 and .samples == 10 and (.ns_per_call | round) == 100 and
			(.events.instructions | round) == 401 and .events.cycles == null)' \
		--sort name "$fnc"
}

unmeasured_is_null() {
	holds '.overhead_pct == null and .lost == null and
		[.functions[] | [.name, .calls, .ns_per_call]] ==
		[["hot", 200, null], ["rare", 1.5, null], ["idle", 0, null]]' "$csv"
}

standard_input() {
	holds '.runs == 2' - <"$csv" && holds '.lost == 3' <(cat "$fnc")
}

output_spares_the_input() {
	expect 2 'is an input' "$fncost" report -o "$csv" "$csv" &&
		expect 2 'is a recording' "$fncost" report -o "$fnc" "$csv" &&
		standard_input
}

ktap_run json_has_the_contract
ktap_run unmeasured_is_null
ktap_run standard_input
ktap_run output_spares_the_input
ktap_run per_cpu holds '.cpus[0] | .cpu == 17 and .functions[0].calls == 1000' --per-cpu "$fnc"
ktap_run table expect 0 '^1,001 +100 us +100 ns .* kernel_function_1 \[ext4\]$' \
	"$fncost" report "$fnc"
ktap_run losses expect 0 '3 pmu' "$fncost" report "$fnc"
ktap_run notes_are_escaped expect 0 'Mind the \\x1bgap' "$fncost" report "$fnc"
ktap_run limit expect 0 'and 2 more' "$fncost" report -n 1 "$csv"
ktap_run counts_only expect 0 '^Missing: times' "$fncost" report "$csv"
ktap_run sort_by_event expect 0 'sorted by instructions' "$fncost" report -s instructions "$fnc"
ktap_run bad_sort expect 2 "cannot sort by 'cycles'" "$fncost" report -s cycles "$csv"
ktap_run folded_needs_samples expect 2 'only counts' "$fncost" report --folded "$csv"
ktap_run per_cpu_needs_data expect 2 'record with --per-cpu' "$fncost" report --per-cpu "$csv"
ktap_run no_file expect 2 'No such file' "$fncost" report "$tmp/none"
ktap_run not_a_recording expect 2 'not a recording' "$fncost" report LICENSE
ktap_run full_disk expect 2 'No space left' "$fncost" report -o /dev/full "$csv"
ktap_done
