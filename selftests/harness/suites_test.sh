#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tables run every kernel test on every kernel.
. selftests/harness/ktap.sh
. selftests/harness/suites.sh
. selftests/vm/kernels.sh

# pairs KERNELS TESTS
pairs() {
	local name test

	for name in ${1/all/$(kernel_names)}; do
		for test in $2; do
			echo "$name $test"
		done
	done
}

every_test_meets_every_kernel() {
	local kernels tests

	diff <(pairs all "$(kernel_tests)" | sort) <(suite_lines all |
		while IFS='|' read -r kernels _ tests; do pairs "$kernels" "$tests"; done | sort -u)
}

ktap_run every_test_meets_every_kernel
ktap_done
