#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What -o may replace, and that it writes a file whole or not at all.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

fncost=$(realpath "${FNCOST:-user/fncost}")
seeds=$PWD/selftests/fuzz/seeds
dir=$(mktemp -d) || exit 1
trap 'rm -rf "$dir"' EXIT
sqlite3 "$dir/a.fnc" <selftests/unit/recording-v1.sql
cd "$dir" || exit 1
umask 022
runs() {
	echo time,vfs_read,vfs_write
	seq 400 | awk -v scale="$1" '{ print scale * ($1 + $1 % 3), 100 * $1, $1 % 7 }' OFS=,
}
runs 1 >a.csv
runs 2 >b.csv
printf '%s\n' commit,time a,1 b,1 c,1.1 d,1 e,2 f,2 g,2.1 h,2 >series.csv
printf '%s\n' 'ffffffff81000000 T _stext' 'ffffffff81000040 T f' 'ffffffff81000080 T _etext' >map

REPORTS=('report a.csv' 'report a.fnc' 'compare a.csv b.csv' 'model a.csv' 'history series.csv'
	"sched report $seeds/schedstat/v17" 'layout map map')

# spares FILE COMMAND...
spares() {
	cp "$1" kept && "$fncost" "${@:2}" -o kept 2>&1 | grep -q 'is a recording' && cmp "$1" kept && return
	echo "${*:2} did not spare $1"
	return 1
}

# shellcheck disable=SC2086 # a command's words
every_command_spares_runs() {
	for command in "${REPORTS[@]}" 'export a.csv' 'export --format series a.csv b.csv' \
		'diagnose a.fnc a.fnc' 'check a.csv' list doctor stat; do
		spares b.csv $command || return
	done
	expect 2 'is a recording' "$fncost" layout map map --profile a.fnc --suggest --order b.csv
}

every_kind_is_spared() {
	sed '3s/^[0-9]*/oops/' b.csv >flawed.csv
	iconv -t UTF-16 b.csv >wide.csv
	for file in a.fnc flawed.csv wide.csv series.csv "$seeds"/table/* "$seeds"/schedstat/*; do
		spares "$file" report a.csv || return
	done
}

# shellcheck disable=SC2086 # a command's words
reports_are_replaced() {
	: >old
	for command in "${REPORTS[@]}"; do
		for format in '' --json --html; do
			"$fncost" $command $format >old
			[ -s old ] && "$fncost" report a.csv -o old || return
		done
	done
	printf '%s\n' 'Notes:' '  - Of these, time, calls and boot differ' '    by 2%, or more.' >old
	"$fncost" report a.csv -o old
}

# The limit on a file's size stands in for a full disk.
fails() {
	(ulimit -f 1 && expect 2 'cannot write' "$fncost" "$@")
}

a_failure_leaves_nothing() {
	mkdir empty && fails export a.csv -o empty/out.csv && fails import a.csv -o empty/out.csv &&
		fails merge a.csv b.csv -o empty/out.csv && fails import a.csv -o empty/out.fnc &&
		[ -z "$(ls -A empty)" ]
}

a_failure_keeps_the_old_file() {
	echo precious >old
	fails export a.csv -o old && fails report --html a.csv -o old &&
		! "$fncost" list "$dir/absent:*" -o old && [ "$(cat old)" = precious ]
}

modes_and_links_stay() {
	mkdir sub && echo old >sub/file && chmod 640 sub/file && ln -s file sub/link &&
		ln -s sub/new dangling && "$fncost" report a.csv -o sub/link &&
		"$fncost" report a.csv -o dangling && [ -L sub/link ] && [ -L dangling ] &&
		cmp sub/file sub/new && [ "$(stat -c %a sub/file sub/new | xargs)" = '640 644' ]
}

owners_stay() {
	[ "$(id -u)" = 0 ] || ktap_skip "only root can give a file away"
	echo old >theirs && chown 1234:1235 theirs && "$fncost" report a.csv -o theirs &&
		[ "$(stat -c %u:%g theirs)" = 1234:1235 ] &&
		mkdir -m 1777 public && ln -s ../theirs public/link && chown -h 1234 public/link &&
		expect 2 'Permission denied' "$fncost" report a.csv -o public/link
}

streams_are_written_to() {
	"$fncost" export a.csv >wanted && "$fncost" export a.csv -o /dev/stdout | cmp - wanted &&
		mkfifo fifo && { "$fncost" export a.csv -o fifo & cmp fifo wanted; } && [ -p fifo ] &&
		cp wanted log && "$fncost" export a.csv -o /dev/stdout >>log && cat wanted wanted | cmp - log
}

recordings_are_not_for_others_to_write() {
	(umask 0 && "$fncost" import a.csv -o mine.fnc) && [ "$(stat -c %a mine.fnc)" = 644 ]
}

ktap_run every_command_spares_runs
ktap_run every_kind_is_spared
ktap_run reports_are_replaced
ktap_run a_failure_leaves_nothing
ktap_run a_failure_keeps_the_old_file
ktap_run modes_and_links_stay
ktap_run owners_stay
ktap_run streams_are_written_to
ktap_run recordings_are_not_for_others_to_write
ktap_done
