#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The installed tree works under run_kselftest.sh.
. selftests/harness/ktap.sh
. selftests/harness/suites.sh
. selftests/vm/kernels.sh

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# The guest stands in for a real machine: dash, kmod's modprobe, and no fncost installed.
runs_under_kselftest() {
	local options first=netlink_test
	local -a words

	IFS='|' read -r _ _ options _ < <(suite_boots quick | grep "|6.12|.*|$first")
	read -ra words <<<"$options"
	kernel_select 6.12
	selftests/vm/fetch 6.12 &&
		make -s kselftest-install KDIR="$kernel_dir/build" INSTALL_PATH="$tmp/tree" \
			CONFIG_DEBUG_INFO_BTF_MODULES= &&
		diff <(kernel_tests | sed 's/^/fncost:/') <("$tmp/tree/run_kselftest.sh" -l) &&
		expect 0 "^ok 1 selftests: fncost: $first\$" selftests/vm/run "${words[@]}" \
			--with dash --with modprobe --copy "$tmp/tree" -- dash -ec "
			ln -sf dash /bin/sh
			rm -rf /lib/modules /bin/fncost /bin/*_test* /bin/lib /bin/timeout
			tree/run_kselftest.sh -t fncost:$first"
}

ktap_run runs_under_kselftest
ktap_done
