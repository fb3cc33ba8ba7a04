#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A command that comes from a file is shown whole, and run only if the file is trusted.
# shellcheck disable=SC2317,SC2016 # the tests are called through ktap_run; $' is for bash
. selftests/harness/ktap.sh

fncost=$(realpath "${FNCOST:-user/fncost}")
dir=$(mktemp -d) || exit 1
trap 'rm -rf "$dir"' EXIT
long=$(printf '%5000s' end)
unset SUDO_UID
umask 022
exec </dev/null

# A complaint about its bad option shows that a command got past the question of trust.
ACCEPTED='--warmup takes'
cat selftests/unit/recording-v1.sql selftests/fuzz/recording.sql - <<SQL | sqlite3 "$dir/a.fnc"
INSERT INTO options VALUES ('warmup', 'never');
UPDATE lists SET value = 'a' || char(13, 27) || '[2K\\x41''' WHERE list = 'command' AND position = 2;
INSERT INTO lists VALUES ('command', 4, '$long');
UPDATE lists SET value = 'n=1,;reboot' WHERE list = 'params';
SQL
cd "$dir" || exit 1
printf '%s\n' "Command: sh -c \$'a\\x0d\\x1b[2K\\\\x41\\x27' 'echo '\\''{n}'\\''' '$long'" \
	"Params:  'n=1,;reboot'" >both
tail -n 1 both >params

# shows FILE ARGUMENT...
shows() {
	"$fncost" "${@:2}" 2>said
	grep -q -- "$ACCEPTED" said && head -n "$(wc -l <"$1")" said | diff "$1" -
}

# copy MODE [UID [SQL]]: makes c.fnc
copy() {
	[ -z "$2" ] || [ "$(id -u)" = 0 ] || ktap_skip "only root can give a file away"
	rm -f c.fnc* && cp a.fnc c.fnc && sqlite3 c.fnc "${3:-SELECT 1}" >/dev/null &&
		chmod "$1" c.fnc && chown "${2:-$(id -u)}" c.fnc
}

refused() {
	expect 128 "$1" "$fncost" check c.fnc &&
		expect 2 "$1" "$fncost" record -o new.fnc --like c.fnc && [ ! -e new.fnc ] &&
		cp c.fnc before && expect 2 "$1" "$fncost" record -o c.fnc --append && cmp before c.fnc
}

accepted() {
	expect 128 "$ACCEPTED" "$fncost" check "$@"
}

others_can_write() {
	copy 664 && refused 'others can write' && copy 646 && refused 'others can write'
}

another_users() {
	copy 644 1234 && refused 'another user' && SUDO_UID=1235 refused 'another user'
}

callers_download() {
	copy 644 1234 && SUDO_UID=1234 refused 'recorded on this machine'
}

a_link_is_judged_by_its_file() {
	copy 644 1234 && ln -sf c.fnc link && expect 128 'another user' "$fncost" check link &&
		ln -sf a.fnc link && accepted link
}

pipes_have_no_owner() {
	# shellcheck disable=SC2002 # the pipe is what is tested
	cat a.fnc | expect 128 'pipe' "$fncost" check - &&
		expect 128 'pipe' "$fncost" check <(cat a.fnc)
}

standard_input_is_its_file() {
	accepted - <a.fnc && accepted /dev/stdin <a.fnc && copy 666 &&
		expect 128 'others can write' "$fncost" check - <c.fnc &&
		expect 128 'others can write' "$fncost" check /dev/stdin <c.fnc
}

# SQLite would roll root's file "back" to the stranger's pages.
a_strangers_journal() {
	copy 644 0 "UPDATE lists SET value = 'planted' WHERE list = 'command' AND position = 0" &&
		sqlite3 c.fnc 'PRAGMA synchronous = OFF' BEGIN "UPDATE lists SET value = 'x'" \
			'.system cp c.fnc-journal journal' ROLLBACK &&
		cp a.fnc c.fnc && mv journal c.fnc-journal && chown 1234 c.fnc-journal &&
		expect 2 'c.fnc-journal would change' "$fncost" report c.fnc &&
		refused 'c.fnc-journal would change' && cmp a.fnc c.fnc &&
		chown 0 c.fnc-journal && expect 0 'Command: +planted' "$fncost" report c.fnc
}

what_else_counts_as_the_command() {
	copy 666 && expect 128 'others can write' "$fncost" check c.fnc -- echo '{n}' &&
		accepted c.fnc --param n=1 -- echo '{n}' &&
		copy 666 '' "INSERT INTO lists VALUES ('filters', 0, '/bin/sh:main')" &&
		expect 128 ' -f /bin/sh:main -- echo' "$fncost" check c.fnc --param n=1 -- echo '{n}'
}

# bash reads the line back as the same command, or --append would call it another.
the_line_to_type_works() {
	copy 666 || return
	"$fncost" record -o c.fnc --append 2>said
	! grep -q '[[:cntrl:]]' said && expect 2 "$ACCEPTED" bash -c "$(grep '^  ' said)"
}

# at_terminal ANSWER STATUS PATTERN
at_terminal() {
	printf '%b' "$1" | expect "$2" "$3" script -qec "$fncost check c.fnc $4" /dev/null
}

a_terminal_is_asked() {
	copy 644 && at_terminal 'y\n' 128 "Run this.*\[y/N\]" && at_terminal 'n\n' 128 'was not yes' &&
		at_terminal '\n' 128 'was not yes' && at_terminal '\004' 128 'was not yes' &&
		at_terminal 'n\n' 128 'Command: sh' '2>/dev/null' &&
		copy 666 && at_terminal 'yes\n' 128 "$ACCEPTED"
}

a_secret_is_asked_for() {
	local typed=(db --password hunter2 '{n}')

	copy 644 '' "DELETE FROM lists WHERE list = 'command';
		INSERT INTO lists VALUES ('command', 0, 'db'), ('command', 1, '--password'),
			('command', 2, 'hunter2'), ('command', 3, '{n}')" &&
		refused "^  .* -- db --password '\(hidden:[0-9a-f-]{9}\)'" || return
	"$fncost" check c.fnc 2>said
	! grep hunter2 said && expect 128 'does not keep' bash -c "$(grep '^  ' said)" &&
		expect 2 "$ACCEPTED" "$fncost" record -o c.fnc --append -- "${typed[@]}" &&
		expect 2 'another command' "$fncost" record -o c.fnc --append -- "${typed[@]/2/3}"
}

ktap_run like shows both record -o b.fnc --like a.fnc
ktap_run append shows both record -o a.fnc --append
ktap_run check shows both check a.fnc
ktap_run stored_values_in_a_typed_command shows params check a.fnc -- sh -c 'echo {n}'
ktap_run others_can_write
ktap_run another_users
ktap_run callers_download
ktap_run a_link_is_judged_by_its_file
ktap_run pipes_have_no_owner
ktap_run standard_input_is_its_file
ktap_run a_strangers_journal
ktap_run what_else_counts_as_the_command
ktap_run the_line_to_type_works
ktap_run a_terminal_is_asked
ktap_run a_secret_is_asked_for
ktap_done
