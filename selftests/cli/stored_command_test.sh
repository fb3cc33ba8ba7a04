#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A command that comes from a file is shown whole, before anything is done with it.
# shellcheck disable=SC2317,SC2016 # the tests are called through ktap_run; $' is for bash
. selftests/harness/ktap.sh

fncost=${FNCOST:-user/fncost}
dir=$(mktemp -d) || exit 1
trap 'rm -rf "$dir"' EXIT
long=$(printf '%5000s' end)

# Its bad option stops each command short of the kernel.
cat selftests/unit/recording-v1.sql selftests/fuzz/recording.sql - <<SQL | sqlite3 "$dir/a.fnc"
INSERT INTO options VALUES ('warmup', 'never');
UPDATE lists SET value = 'a' || char(13, 27) || '[2K\\x41''' WHERE list = 'command' AND position = 2;
INSERT INTO lists VALUES ('command', 4, '$long');
UPDATE lists SET value = 'n=1,;reboot' WHERE list = 'params';
SQL
printf '%s\n' "Command: sh -c \$'a\\x0d\\x1b[2K\\\\x41\\'' 'echo '\\''{n}'\\''' '$long'" \
	"Params:  'n=1,;reboot'" >"$dir/both"
tail -n 1 "$dir/both" >"$dir/params"

# shows FILE ARGUMENT...
shows() {
	wanted=$dir/$1
	shift
	"$fncost" "$@" 2>"$dir/said"
	grep -q -- --warmup "$dir/said" && head -n "$(wc -l <"$wanted")" "$dir/said" | diff "$wanted" -
}

ktap_run like shows both record -o "$dir/b.fnc" --like "$dir/a.fnc"
ktap_run append shows both record -o "$dir/a.fnc" --append
ktap_run check shows both check "$dir/a.fnc"
ktap_run stored_values_in_a_typed_command shows params check "$dir/a.fnc" -- sh -c 'echo {n}'
ktap_done
