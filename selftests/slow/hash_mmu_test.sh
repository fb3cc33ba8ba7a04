#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# POWER's hash MMU on the newest kernel, with nearly every touch of our memory a traced fault.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

in_guest() {
	selftests/vm/run --kernel ppc64le-newest --icount --timeout 900 --with jq \
		--append disable_radix --append stress_hpt -- sh -c "grep -q Hash /proc/cpuinfo && $1"
}

# Among those from c to h are functions that run while the callback's own page is being mapped.
ktap_run everything_is_counted in_guest "
	for functions in '[c-h]*' '*'; do
		fncost stat --json -a --count-only --limit 5000 -f \"\$functions,sys_getppid\" -o out.json -- \\
			sh -c 'hackbench -g 1 -l 20; getppid_loop 1000 ns' &&
		jq -e '[.functions[] | {(.name): .calls}] | add | .sys_getppid >= 1000 and
			.handle_mm_fault > 100 and .hash_page_mm == null' out.json || exit
	done"
ktap_done
