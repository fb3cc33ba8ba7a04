#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Nothing that is made from an old recording shows or copies its secrets, which all have "Zq7".
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

fncost=$(realpath "${FNCOST:-user/fncost}")
dir=$(mktemp -d) || exit 1
trap 'rm -rf "$dir"' EXIT
cat selftests/unit/recording-v1.sql selftests/fuzz/recording.sql | sqlite3 "$dir/blank.fnc"
cd "$dir" || exit 1

# plant FILE SECRET: as format 1 wrote it, which hid only what it knew.
plant() {
	cp blank.fnc "$1" && sqlite3 "$1" "
	UPDATE boots SET name = '$1' || id;
	DELETE FROM lists WHERE list IN ('command', 'params');
	INSERT INTO lists VALUES ('command', 0, 'sh'), ('command', 1, '-c'),
		('command', 2, 'PGPASSWORD=Zq7 mysql -p{n} http://h/?token=Zq7'), ('params', 0, 'n=Zq7');
	UPDATE run_params SET value = 'Zq7';
	REPLACE INTO options VALUES ('on-alert', 'post https://h/Zq7');
	REPLACE INTO facts SELECT id, 'config.CMDLINE', '\"rootpw=$2\"' FROM boots;
	REPLACE INTO facts SELECT id, 'cmdline', 'pti=on db.token=(hidden) psk=$2 -- Zq7' FROM boots"
}
plant a.fnc Zq7a
plant same.fnc Zq7a
plant b.fnc Zq7b
sqlite3 b.fnc "UPDATE lists SET value = value || 'b' WHERE list = 'command' AND position = 2"

# clean COMMAND...: it says something, and no secret.
clean() {
	"$fncost" "$@" >said 2>&1 </dev/null
	[ -s said ] && ! grep -a -e Zq7 -e 'See .fncost' said
}

# shellcheck disable=SC2086 # text has no option
reports() {
	for format in '' --json --html; do
		clean report a.fnc $format && grep -q 'PGPASSWORD=(hidden:' said &&
			clean compare a.fnc b.fnc $format && grep -q 'psk=(hidden:' said &&
			clean sched report a.fnc $format && clean sched diff a.fnc b.fnc $format &&
			clean diagnose a.fnc b.fnc $format && clean history a.fnc b.fnc $format || return
	done
}

errors() {
	clean merge a.fnc b.fnc -o refused.fnc && grep -q 'its command is' said && clean check a.fnc &&
		clean record -o new.fnc --param 'token=Zq7Zq7' --like a.fnc
}

copies() {
	clean export a.fnc --phase all && clean import a.fnc -o imported.fnc &&
		clean merge --force a.fnc b.fnc -o merged.fnc && ! grep -a Zq7 imported.fnc merged.fnc &&
		[ -s imported.fnc ] && [ -s merged.fnc ]
}

# differences BASE NEW KEYS
differences() {
	"$fncost" compare --json "$1" "$2" >json
	jq -en --arg keys "$3" 'input | [.differences[].key] | join(" ") | debug == $keys' json
}

changes_show_and_nothing_else() {
	cp same.fnc new.fnc &&
		sqlite3 new.fnc "UPDATE facts SET value = replace(value, '(hidden)', 'Zq7')" &&
		"$fncost" import new.fnc -o hidden.fnc && ! grep -a Zq7 hidden.fnc &&
		differences a.fnc hidden.fnc '' && differences b.fnc hidden.fnc 'command cmdline config.CMDLINE' &&
		clean compare b.fnc hidden.fnc && grep -q 'only NEW has psk=(hidden:....-....)$' said
}

# One key's digests say nothing of another's, so a value may or may not have changed.
values_from_another_machine_are_not_compared() {
	"$fncost" import same.fnc -o elsewhere.fnc &&
		key=$(sqlite3 elsewhere.fnc "SELECT value FROM facts" | grep -om1 'hidden:....-' | head -1) &&
		other=$(echo "${key#*:}" | tr 0-9a-f 1-9a-f0) &&
		for table in facts lists options run_params; do
			sqlite3 elsewhere.fnc "UPDATE $table SET value = replace(value, '$key', 'hidden:$other')"
		done &&
		clean compare -v a.fnc elsewhere.fnc && grep -q 'cmdline: may differ' said &&
		grep -q 'config.CMDLINE: may differ' said && ! grep 'only NEW has' said || return
	for file in elsewhere same; do
		sqlite3 "$file.fnc" "REPLACE INTO facts SELECT id, 'kernel.build_id', 'abcd' FROM boots"
	done
	differences same.fnc elsewhere.fnc 'command param --on-alert cmdline'
}

other_tools() {
	echo '{"results": [{"command": "curl -u me:Zq7 h", "times": [1, 2]},
		{"command": "psql postgres://me:Zq7@h", "times": [1, 2]}]}' >hyperfine.json
	clean report hyperfine.json && clean export hyperfine.json && grep -q 'me:(hidden' said
}

quoted_commands() {
	for command in "sh -c 'mysql -pZq7 db'" "ssh h 'sshpass -p Zq7 x'" "x --password 'a Zq7'"; do
		jq -n --arg c "$command" '{results: [{command: $c, times: [1, 2]}]}' >quoted.json
		clean report quoted.json && grep -q hidden: said || return
	done
}

substituted_parameters() {
	echo '{"results": [{"command": "mysql -pZq7 -P 7", "times": [1, 2],
		"parameters": {"p": "Zq7", "q": "7"}}]}' >params.json
	clean export params.json && grep -q '(hidden:....-....),7' said
}

series_cells() {
	echo commit,benchmark,value >series.csv
	printf '%s,mysql -pZq7,1\n' a b c d e f >>series.csv
	clean history --json series.csv && grep -q 'mysql -p(hidden:' said
}

ktap_run reports
ktap_run errors
ktap_run copies
ktap_run changes_show_and_nothing_else
ktap_run values_from_another_machine_are_not_compared
ktap_run other_tools
ktap_run quoted_commands
ktap_run substituted_parameters
ktap_run series_cells
ktap_done
