#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# import, export and merge.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

fncost=$(realpath "${FNCOST:-user/fncost}")
samples=$(realpath -m ../shared/data)
schema=$PWD/selftests/unit/recording-v1.sql
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
cd "$tmp" || exit

# recording FILE BOOT [SQL]: with a survey run, a model run and a bare one.
recording() {
	sqlite3 "$1" <"$schema"
	sqlite3 "$1" "
		INSERT INTO runs VALUES (1, 'model', 0, 1, 2, 2, 1, 0.03, 50, 0);
		INSERT INTO runs VALUES (2, 'bare', 0, NULL, 1.5, 1.5, 1, NULL, NULL, 0);
		UPDATE boots SET name = '$2'; $3"
}

recording a.fnc one
recording b.fnc two "UPDATE functions SET name = 'kernel_function_' || (1 - id) WHERE id < 2"
recording kernel.fnc three "REPLACE INTO facts VALUES (0, 'kernel.release', '9.9')"
recording command.fnc four "UPDATE lists SET value = 'other' WHERE list = 'command'"
cat >runs.csv <<'EOF'
time,boot,param:cpus,metric:p99[us lower tail],kfree,'=cmd(),calls:time,"a,""b"
1.125,'@one,"'0,1",7.5,16044,1,0,
0.30000000000000004,two,-5,,3,2,1,4
EOF
printf 'time,param:same_inputs,param:timed_by,f\n1,yes,cpu,2\n' >facts.csv
printf 'time,param:same_inputs,param:n,f\n1,no,1,2\n' >unlike.csv
printf "run,function,calls,time_ns,a,b,c,d,e,f,g\nx,'+f,2,10,1,2,3,4,5,6,-0.5\n" >counters.csv
printf "function,calls\n'-f,2\n'Total,3\n" >profile.csv
printf 'time,param:n,metric:lat[us],f,g\n1,1,5,10,20\n' >one.csv
printf 'time,g,f,PARAM:N,metric:ops,metric:LAT\n2,21,11,2,9,6\n' >two.csv

round_trip() {
	"$fncost" import "$1" -o "$1.fnc" && "$fncost" export "$1.fnc" | diff "$1" -
}

# holds FILTER COMMAND...: the jq FILTER is true of the command's JSON.
holds() {
	"$fncost" "${@:2}" --json >json
	jq -en "input | $1" json
}

all_phases_come_back() {
	expect 0 'left out: 2' "$fncost" export a.fnc -o model.csv &&
		holds '.runs == 1 and (.phases | keys) == ["model"]' report model.csv &&
		"$fncost" export --phase all a.fnc -o all.csv &&
		holds '.overhead_pct == 1.5 and .phases.bare.runs == 1' report all.csv
}

merge_matches_by_name() {
	"$fncost" merge one.csv two.csv -o both.csv && diff both.csv - <<'EOF'
time,param:n,metric:lat[us lower],metric:ops[higher],f,g
1,1,5,,10,20
2,2,6,9,11,21
EOF
}

merge_keeps_samples_and_boots() {
	local query="SELECT name, calls, samples, ns_per_call FROM profile ORDER BY run, name"

	holds '.runs == 6 and .boots == 2' merge a.fnc b.fnc -o ab.fnc &&
		diff <(sqlite3 ab.fnc "$query") <(sqlite3 a.fnc "$query"; sqlite3 b.fnc "$query") &&
		holds '.lost == 6' report ab.fnc
}

# refused PATTERN FILE...: merge says why, leaves no output, and changes no input.
refused() {
	local before

	before=$(cksum "${@:2}")
	expect 2 "$1" "$fncost" merge "${@:2}" -o refused.fnc && [ ! -e refused.fnc ] &&
		[ "$(cksum "${@:2}")" = "$before" ]
}

refused_text() {
	printf '%b' "$2" >text.csv && refused "$1" one.csv text.csv
}

outputs_spare_files() {
	local before

	before=$(cksum a.fnc one.csv)
	ln -s one.csv link.csv
	expect 2 exists "$fncost" merge a.fnc b.fnc -o a.fnc &&
		expect 2 exists "$fncost" import two.csv -o link.csv &&
		expect 2 'is an input' "$fncost" export one.csv -o link.csv &&
		expect 2 'is a recording' "$fncost" export one.csv -o a.fnc &&
		[ "$(cksum a.fnc one.csv)" = "$before" ]
}

need_samples() {
	[ -d "$samples/imports" ] || ktap_skip "no ../shared/data"
}

samples_round_trip() {
	local file

	need_samples || return
	for file in "$samples"/imports/{lkp/*,local/*,lkml/*,uftrace-doc/report.txt} \
		"$samples/rajaperf-counters/train.csv"; do
		rm -f sample.fnc sample.csv
		"$fncost" import "$file" -o sample.fnc && "$fncost" export sample.fnc -o sample.csv &&
			"$fncost" export sample.csv | cmp - sample.csv || return
	done
}

trace_stat_sums_as_its_mail_does() {
	need_samples || return
	"$fncost" import "$samples"/imports/lkml/trace_stat-after/* -o after.fnc &&
		holds '.runs == 1 and .functions[0].calls == 33521' report after.fnc &&
		holds '.functions[0].calls == 56376' report "$samples/imports/lkml/trace_stat-before"
}

verdict_survives() {
	local files=$samples/kernel-hackbench/sweep

	need_samples || return
	"$fncost" import "$files.stock.csv" -o stock.fnc && "$fncost" export stock.fnc -o stock.csv || return
	"$fncost" compare --json "$files.stock.csv" "$files.init_on_free.csv" | jq .interval_pct >direct
	holds ".verdict == \"regression\" and .base.boots == 3 and .interval_pct == $(cat direct)" \
		compare stock.csv "$files.init_on_free.csv"
}

for name in runs facts unlike counters profile; do
	ktap_run "round_trip_$name" round_trip "$name.csv"
done
ktap_run inputs_are_known_the_same holds '.same_inputs' compare facts.csv facts.csv.fnc
ktap_run formula_is_a_name holds 'any(.functions[]; .name == "=cmd()")' report runs.csv
ktap_run all_phases_come_back
ktap_run profile_of_a_survey expect 0 '^kernel_function_1,1001$' "$fncost" export --format profile a.fnc
ktap_run profile_has_no_times expect 2 'no timed run' "$fncost" export --format runs profile.csv
ktap_run merge_matches_by_name
ktap_run merge_keeps_samples_and_boots
ktap_run boot_per_file holds '.boots == 2' merge --boot-per-file one.csv two.csv -o boots.fnc
ktap_run other_kernel refused "kernel.release is '9.9'" a.fnc kernel.fnc
ktap_run other_command refused "its command is 'other" a.fnc command.fnc
ktap_run same_runs refused '3 of its 3 runs are there already' a.fnc b.fnc a.fnc
ktap_run other_parameters refused_text 'lacks the parameter n' 'time,f\n1,2\n'
ktap_run other_functions refused_text 'no function in common' 'time,param:n,h\n1,2,3\n'
ktap_run other_unit refused_text 'another unit' 'time,param:n,metric:lat[ms],f\n1,2,3,4\n'
ktap_run other_clock refused 'by CPU time' one.csv facts.csv
ktap_run other_kind refused "only functions' totals" one.csv counters.csv
ktap_run forced expect 0 'differ in kernel.release' "$fncost" merge --force a.fnc kernel.fnc -o f.fnc
ktap_run outputs_spare_files
ktap_run full_disk expect 2 'No space left' "$fncost" export one.csv -o /dev/full
ktap_run samples_round_trip
ktap_run trace_stat_sums_as_its_mail_does
ktap_run verdict_survives
ktap_done
