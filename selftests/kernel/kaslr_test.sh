#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A recording is safe to post: nothing in it tells where KASLR put the kernel or a module.
# shellcheck disable=SC2317 # the tests are called through ktap_run
# shellcheck source=selftests/kernel/lib/commands.sh
. "$(dirname "$0")/lib/commands.sh"

LINKED_AT=0xffffffff81000000

grep -E ' (_text|vfs_write|fixture_counted)([[:space:]]|$)' /proc/kallsyms >symbols
address() {
	awk -v name="$1" '$3 == name { print "0x" $1 }' symbols
}
text=$(address _text)
slide=$((text - LINKED_AT))
if [ "$(uname -m)" != x86_64 ] || [ "$slide" -eq 0 ] || ! command -v sqlite3 >/dev/null; then
	echo "1..0 # SKIP needs sqlite3, and an x86-64 kernel that KASLR has moved"
	exit 4
fi

# leaks FILE: prints the rows with an address, in hex or as a signed, unsigned or real number, or
# with the slide or the low half of the base. Settings and offsets may equal the slide.
leaks() {
	sqlite3 "$1" .dump | grep -v '^INSERT INTO functions ' >rows
	grep -iE "ffff[89a-f][0-9a-f]{11}|,-[0-9]{8,15}[,)]|[,']1844[67][0-9]{15}|,1\.844[67][0-9]*e\+19|[,'=x]$((text & 0xffffffff))[,')]" rows |
		grep -vE "^INSERT INTO facts VALUES\([0-9]+,'config\." ||
	grep -iE "[,'=x]($slide|$(printf %x "$slide"))[,')]" rows |
		grep -vE "^INSERT INTO facts VALUES\([0-9]+,'(config|sysctl)\."
}

records() {
	fncost record -o a.fnc -r 1 --warmup 0 --per-cpu --sched -f 'vfs_*,fixture_*' -- \
		sh -c "$(job 'call 100')"
}

# Free pages are posted too.
holds_no_address() {
	! leaks a.fnc && ! grep -aoiE 'ffffffff[89a-f][0-9a-f]{7}' a.fnc
}

query() {
	sqlite3 a.fnc "$1"
}

# A module moves by whole pages.
offsets_are_the_builds() {
	[ "$(query "SELECT offset FROM functions WHERE name = 'vfs_write'")" -eq \
		$(($(address vfs_write) - text)) ] &&
	[ "$(query "SELECT offset % 4096 FROM functions WHERE name = 'fixture_counted'")" -eq \
		$(($(address fixture_counted) & 4095)) ] &&
	[ "$(query "SELECT max(offset) FROM functions WHERE module = 'fncost_fixture'")" -lt \
		"$(cat /sys/module/fncost_fixture/coresize)" ] &&
	[ "$(query "SELECT max(max(offset), max(size)) FROM functions")" -lt $((1 << 26)) ]
}

a_planted_address_is_noticed() {
	for value in "'at $text'" $((text)) "$(printf %u "$text")" $slide $((text & 0xffffffff)); do
		rm -f planted.fnc
		sqlite3 planted.fnc "CREATE TABLE t (a, b); INSERT INTO t VALUES (0, $value)" &&
			leaks planted.fnc || return
	done
}

ktap_run records
ktap_run holds_no_address
ktap_run offsets_are_the_builds
ktap_run a_planted_address_is_noticed
ktap_done
