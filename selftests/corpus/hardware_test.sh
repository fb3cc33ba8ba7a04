#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The corpus's cases of sharing and remote memory, which need a real PMU. Run it as root, from
# the top of the checkout, on a test machine that has the module loaded.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/corpus/corpus.sh

usable() {
	[ -d /sys/module/fncost ] || ktap_skip "needs the module loaded"
	[ "$(id -u)" -eq 0 ] || ktap_skip "needs root"
	"$FNCOST" list --events | grep -qx "$1" || ktap_skip "this CPU has no events for $1"
	case $1 in
	@sharing) [ "$(nproc)" -ge 4 ] || ktap_skip "needs 4 CPUs" ;;
	@numa) grep -q '[-,]' /sys/devices/system/node/has_memory || ktap_skip "needs 2 NUMA nodes" ;;
	esac
}

on_hardware() {
	usable "$1" && build "$2" cc &&
	FNCOST=$FNCOST "$CORPUS/record" "$tmp/programs" "$tmp" "$1" 16 "$2" &&
	diagnosed "$tmp/$2" "$3" "$4"
}

for set in @sharing @numa; do
	while read -r program function cause; do
		ktap_run "$program" on_hardware $set "$program" "$function" "$cause" </dev/null
	done < <(cases $set)
done
ktap_done
