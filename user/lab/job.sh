#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs as root on the kernel that was booted. It leaves out/log, out/status, and a recording
# of each workload if that status is "done".
cd "${0%/*}" || exit
job=$PWD
mkdir -p out work
exec </dev/null >out/log 2>&1

fail() {
	echo "$1" >"$job/out/status"
	exit 0
}

# The hundredths of a second in which the CPUs were busy, and those of all kinds.
read_ticks() {
	read -r _ user nice system idle iowait irq softirq _ </proc/stat
	busy=$((user + nice + system + iowait + irq + softirq))
	all=$((busy + idle))
}

# Work that is left over from booting would land in the runs.
await_quiet() {
	for _ in $(seq 40); do
		read_ticks
		was_busy=$busy was_all=$all
		sleep 3
		read_ticks
		[ $((50 * (busy - was_busy))) -gt $((all - was_all)) ] || return 0
	done
	echo "The machine was still over 2% busy after two minutes."
}

# record WORKLOAD ARGUMENT...
record() {
	echo "$1" >"$job/out/workload"
	[ -z "$1" ] || echo "The workload $1:"
	shift
	await_quiet
	fncost record "$@" || fail record
}

# Sets $release and $setup, and defines record_all.
# shellcheck source=/dev/null
. ./settings
PATH=$job/bin:$PATH:/usr/sbin:/sbin
uname -r >out/release
[ "$(uname -r)" = "${release:?}" ] || fail kernel
if [ -e fncost.ko ]; then
	[ ! -d /sys/module/fncost ] || rmmod fncost
	insmod ./fncost.ko || fail module
fi
# fncost runs no stored parameters from a file of another user's.
for file in ./*.fnc; do
	[ ! -e "$file" ] || { cp "$file" copy && chmod 644 copy && mv copy "$file"; }
done
cd work || fail setup
[ -z "${setup:-}" ] || sh -c "$setup" || fail setup
record_all
echo "done" >"$job/out/status"
