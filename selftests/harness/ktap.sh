# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# KTAP for a script: ktap_run each test, then ktap_done.

ktap_tests=0 ktap_failures=0 ktap_skips=0
echo "KTAP version 1"

# ktap_run NAME [COMMAND...]: runs COMMAND, by default NAME. Its output is shown if it fails.
# To skip, it prints the reason as its last line and returns 4.
ktap_run() {
	ktap_name=$1
	[ $# -eq 1 ] || shift
	ktap_tests=$((ktap_tests + 1))
	ktap_output=$("$@" 2>&1)
	case $? in
	0)
		echo "ok $ktap_tests $ktap_name"
		;;
	4)
		echo "ok $ktap_tests $ktap_name # SKIP $(printf '%s\n' "$ktap_output" | tail -n 1)"
		ktap_skips=$((ktap_skips + 1))
		;;
	*)
		printf '%s\n' "$ktap_output" | sed 's/^/# /'
		echo "not ok $ktap_tests $ktap_name"
		ktap_failures=$((ktap_failures + 1))
		;;
	esac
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
