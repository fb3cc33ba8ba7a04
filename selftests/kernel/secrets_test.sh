#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A workload gets its secret, which has "Zq7" in it, and nothing that fncost writes does.
# Boot with PLANTED_KEY=Zq7 to try the kernel's command line too.
# shellcheck disable=SC2317,SC2016 # the tests are called through ktap_run; $1 is the workload's
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

exec </dev/null
unset SUDO_UID
FEW='-r 2 --warmup 0 -f vfs_write'
SHOW='echo "$1 $2" >>seen'

# clean STATUS COMMAND...
clean() {
	wanted=$1
	shift
	"$@" >said 2>&1
	status=$?
	cat said
	[ "$status" -eq "$wanted" ] && ! grep -q Zq7 said ./*.fnc
}

# shellcheck disable=SC2086 # options
the_workload_alone_gets_it() {
	(umask 0 && clean 0 fncost record -o a.fnc $FEW --param p=Zq7a,Zq7b \
		-- sh -c "$SHOW" - --token=Zq7c '--password={p}') &&
	grep -q 'token=Zq7c --password=Zq7b' seen && [ "$(stat -c %a a.fnc)" = 644 ] &&
	clean 0 fncost report a.fnc && clean 0 fncost export a.fnc
}

typing_it_again_is_the_same_command() {
	set -- --param p=Zq7a,Zq7b -- sh -c "$SHOW" - --token=Zq7c '--password={p}'
	clean 128 fncost check a.fnc && grep -q 'does not keep the secrets' said &&
	clean 0 fncost record -o b.fnc --like a.fnc "$@" &&
	clean 0 fncost record -o b.fnc --append "$@" || return
	fncost compare --json a.fnc b.fnc >json
	holds json '.differences == []'
}

# shellcheck disable=SC2086 # options
failures_do_not_quote_it() {
	set -- sh -c 'echo "denied: ${1#*=}"; exit 3' - --token=Zq7c
	clean 2 fncost record -o failed.fnc $FEW -- "$@" && grep -q 'denied: (hidden:' said &&
	clean 2 fncost record -o absent.fnc $FEW -- TOKEN=Zq7c true
}

other_commands() {
	clean 0 fncost stat --json -f vfs_write -- true --token=Zq7c && grep -q 'token=(hid' said &&
	clean 0 fncost sched record --json -o sched.fnc -- true --token=Zq7c
}

# shellcheck disable=SC2086 # options
the_callers_own_recording_runs() {
	fncost record -o own.fnc $FEW -- true && chown 1234 own.fnc &&
	expect 2 'another user' fncost record -o again.fnc --like own.fnc &&
	SUDO_UID=1234 fncost record -o again.fnc --like own.fnc
}

ktap_run the_workload_alone_gets_it
ktap_run typing_it_again_is_the_same_command
ktap_run failures_do_not_quote_it
ktap_run other_commands
ktap_run the_callers_own_recording_runs
ktap_done
