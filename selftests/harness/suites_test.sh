#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The table runs every kernel test, the module's on every kernel, and its rows are packed into boots.
. selftests/harness/ktap.sh
. selftests/harness/suites.sh
. selftests/vm/kernels.sh

# "KERNEL TEST" for each test of make check-all.
matrix() {
	local kernel tests test

	suite_boots all | while IFS='|' read -r _ kernel _ tests; do
		for test in $tests; do echo "$kernel $test"; done
	done | sort -u
}

every_test_runs() {
	diff <(kernel_tests) <(matrix | cut -d' ' -f2 | sort -u)
}

module_tests_meet_every_kernel() {
	local kernel

	diff <(matrix | grep -v '\.sh$') <(for kernel in $(kernel_names); do
		kernel_tests | grep -v '\.sh$' | sed "s/^/$kernel /"
	done | sort)
}

planted_table() {
	cat <<-END
	a_test    | 6.1 6.12 | 6.12 | --icount --with jq
	b_test.sh | 6.12     |      | --append SIZE=3 --icount --with jq
	c_test    | all -6.1 -6.12-rt -newest -debug -arm64-6.12 -ppc64le-6.1 | | --icount --append nosmt
	a_test    | 6.12     |      | --cpus 2
	END
}

one_machine_is_one_boot() {
	diff - <(suite_boots all <(planted_table)) <<-END
	6.1-a|6.1|--icount --with jq|a_test
	6.12-a|6.12|--icount --with jq --append SIZE=3|a_test b_test.sh
	6.12-c|6.12|--icount --append nosmt|c_test
	6.12-a-2|6.12|--cpus 2|a_test
	END
}

the_quick_set_is_a_part() {
	[ "$(suite_boots quick <(planted_table))" = '6.12-a|6.12|--icount --with jq|a_test' ]
}

ktap_run every_test_runs
ktap_run module_tests_meet_every_kernel
ktap_run one_machine_is_one_boot
ktap_run the_quick_set_is_a_part
ktap_done
