#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# No command passes off a recording that has a failed run as a sound one.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

fncost=$(realpath "${FNCOST:-user/fncost}")
v1=$PWD/selftests/unit/recording-v1.sql
dir=$(mktemp -d) || exit 1
trap 'rm -rf "$dir"' EXIT
cd "$dir" || exit 1

sqlite3 sound.fnc <"$v1"
sqlite3 sound.fnc "UPDATE runs SET phase = 'model'"
cp sound.fnc failed.fnc
sqlite3 failed.fnc "UPDATE boots SET name = 'second';
	CREATE TABLE failures (id INTEGER PRIMARY KEY, boot INTEGER, reason TEXT);
	INSERT INTO failures VALUES (0, 0, 'exited <b>' || char(27))"
cp failed.fnc empty.fnc
for table in runs run_params run_metrics run_events ledgers losses counts samples edges; do
	sqlite3 empty.fnc "DELETE FROM $table"
done

reports_name_a_failure() {
	expect 0 '^Failures: +1 run failed: exited <b>\\x1b$' "$fncost" report "$1" &&
	expect 0 'failed: exited &#60;b' "$fncost" report --html "$1"
}

joining_keeps_a_failure() {
	"$fncost" merge -o "merged-$1" sound.fnc "$1" && "$fncost" import -o "again-$1" "merged-$1" &&
	"$fncost" report --json "again-$1" | jq -e '[.failures[].boot] == ["second"]'
}

# Whether it is refused or carried along.
a_csv_hides_no_failure() {
	! "$fncost" export -o failed.csv failed.fnc || expect 0 '^Failures' "$fncost" report failed.csv
}

ktap_run reports_name_a_failure reports_name_a_failure failed.fnc
ktap_run reports_name_a_lone_failure reports_name_a_failure empty.fnc
ktap_run joining_keeps_a_failure joining_keeps_a_failure failed.fnc
ktap_run joining_keeps_a_lone_failure joining_keeps_a_failure empty.fnc
ktap_run a_csv_hides_no_failure
ktap_run history_leaves_it_out expect 0 'failed.fnc is left out' \
	"$fncost" history sound.fnc failed.fnc empty.fnc
ktap_done
