# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The kernel tests and their table. Call these from the top of the checkout.

# suite_boots quick|all [TABLE]: NAME|KERNEL|OPTIONS|TESTS for each boot. Needs vm/kernels.sh.
suite_boots() {
	awk -v scope="$1" -v kernels="$(kernel_names | xargs)" -f selftests/harness/suites.awk \
		"${2:-selftests/kernel/suites}"
}

# The names that the tests have once built.
kernel_tests() {
	find selftests/kernel -maxdepth 1 \( -name '*_test.c' -o -name '*_test.sh' \) -printf '%f\n' |
		sed 's/\.c$//' | sort
}
