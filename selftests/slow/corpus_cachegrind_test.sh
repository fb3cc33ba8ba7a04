#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The corpus's cases of cache and branch misses, counted by cachegrind.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/corpus/corpus.sh

# simulate PROGRAM VERSION OUTPUT SEED...
simulate() {
	local seed

	for seed in "${@:4}"; do
		valgrind -q --tool=cachegrind --cache-sim=yes --branch-sim=yes --I1=32768,8,64 \
			--D1=32768,8,64 --LL=8388608,16,64 --cachegrind-out-file="$3.run$seed" \
			"$tmp/programs/$2/$1" "$seed" 2>/dev/null || return
	done
	awk -f "$CORPUS/cachegrind.awk" "$3".run* >"$3"
}

under_cachegrind() {
	command -v valgrind >/dev/null || ktap_skip "needs valgrind"
	build "$1" cc -static &&
	simulate "$1" good "$tmp/$1.base" {1..8} &&
	simulate "$1" good "$tmp/$1.good" {9..12} &&
	simulate "$1" bad "$tmp/$1.bad" {13..16} &&
	diagnosed "$tmp/$1" "$2" "$3"
}

while read -r program function cause; do
	ktap_run "$program" under_cachegrind "$program" "$function" "$cause" </dev/null
done < <(cases cachegrind)
ktap_done
