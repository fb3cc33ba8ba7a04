# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# For tests of the fncost command on a live kernel. They run in a scratch directory.

# shellcheck source=selftests/harness/ktap.sh
. "$(dirname "$0")/lib/ktap.sh"

if [ "$(id -u)" -ne 0 ]; then
	echo "1..0 # SKIP needs root"
	exit 4
fi
[ -d /sys/module/fncost_fixture ] || modprobe fncost_fixture || exit 1
scratch=$(mktemp -d) || exit 1
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1

# The shell command that runs a job of the fixture.
job() {
	echo "echo '$1' >/dev/fncost_fixture"
}

# Another CPU that is busy for a moment adds its instructions to the clock.
clock_counts_instructions() {
	for _ in 1 2 3 4 5; do
		! echo is-icount 2>/dev/null >/dev/fncost_fixture || return 0
		sleep 0.2
	done
	return 1
}

has_lockdep() {
	[ -e /proc/lockdep ]
}

# As on ppc64le, where counting a call is dear too, and a survey of all functions only counts.
times_few_functions() {
	modprobe fncost && [ -e /sys/module/fncost/parameters/kretprobes ]
}

# holds FILE FILTER: the jq filter is true of the JSON in FILE.
holds() {
	jq -en "input | $2" "$1" >/dev/null && return
	head -c 3000 "$1"
	echo "not true: $2"
	return 1
}

# reports RECORDING FILTER: the same for a recording's report.
reports() {
	fncost report --json -o report.json "$1" && holds report.json "$2"
}

traced_functions() {
	wc -l </sys/kernel/tracing/enabled_functions
}

# await COMMAND...: until it succeeds, for up to five minutes.
await() {
	await_tries=3000
	until "$@"; do
		await_tries=$((await_tries - 1))
		[ $await_tries -gt 0 ] || return 1
		sleep 0.1
	done
}
