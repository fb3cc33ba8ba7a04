#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The corpus's cases of instructions and page faults, counted by the module in an arm64 guest.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/corpus/corpus.sh

record_all() {
	local program filter script="sleep 20"

	while read -r program _ _ filter; do
		build "$program" aarch64-linux-gnu-gcc || return
		script+="; ./record programs out cycles,instructions,page-faults 8 $program '$filter'"
	done < <(cases guest)
	selftests/vm/run --kernel arm64-6.12 --icount --timeout 900 --copy "$tmp/programs" \
		--copy "$CORPUS/record" --out "$tmp/out" -- sh -c "$script"
}

ktap_run record_all
while read -r program function cause _; do
	ktap_run "$program" diagnosed "$tmp/out/$program" "$function" "$cause" </dev/null
done < <(cases guest)
ktap_done
