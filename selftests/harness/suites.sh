# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The kernel tests and their table. Call these from the top of the checkout.

# suite_lines quick|all: the lines for make check, or for make check-all.
suite_lines() {
	local tables=(selftests/kernel/suites)

	[ "${1:-}" != all ] || tables=(selftests/kernel/suites*)
	grep -hEv '^\s*(#|$)' "${tables[@]}" || true
}

# The names that the tests have once built.
kernel_tests() {
	find selftests/kernel -maxdepth 1 \( -name '*_test.c' -o -name '*_test.sh' \) -printf '%f\n' |
		sed 's/\.c$//' | sort
}
