# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# KTAP for a script: ktap_run each test, then ktap_done.

ktap_tests=0 ktap_failures=0 ktap_skips=0
echo "KTAP version 1"

# ktap_run NAME [COMMAND...]: runs COMMAND, by default NAME. Its output is shown if it fails.
ktap_run() {
	ktap_name=$1
	[ $# -eq 1 ] || shift
	ktap_tests=$((ktap_tests + 1))
	ktap_output=$("$@" 2>&1)
	ktap_status=$?
	ktap_reason=$(printf '%s\n' "$ktap_output" | sed -n '$s/^ktap_skip: //p')
	if [ $ktap_status -eq 0 ]; then
		echo "ok $ktap_tests $ktap_name"
	elif [ -n "$ktap_reason" ]; then
		echo "ok $ktap_tests $ktap_name # SKIP $ktap_reason"
		ktap_skips=$((ktap_skips + 1))
	else
		printf '%s\n' "$ktap_output" | sed 's/^/# /'
		echo "not ok $ktap_tests $ktap_name"
		ktap_failures=$((ktap_failures + 1))
	fi
}

# ktap_skip REASON: ends the running test as skipped. No status means that: jq fails with 4.
ktap_skip() {
	printf '\nktap_skip: %s\n' "$1"
	exit 1
}

ktap_done() {
	echo "1..$ktap_tests"
	[ "$ktap_failures" -eq 0 ] || exit 1
	[ "$ktap_skips" -lt "$ktap_tests" ] || exit 4
	exit 0
}

# expect STATUS PATTERN COMMAND...: COMMAND exits with STATUS and prints a line that matches.
expect() {
	expect_status=$1 expect_pattern=$2
	shift 2
	expect_output=$("$@" 2>&1)
	set -- $?
	printf '%s\n' "$expect_output"
	[ "$1" -eq "$expect_status" ] || { echo "exit status $1, not $expect_status"; return 1; }
	printf '%s\n' "$expect_output" | grep -aEq -- "$expect_pattern" ||
		{ echo "no line matches: $expect_pattern"; return 1; }
}
