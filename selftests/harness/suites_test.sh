#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every kernel test is in a table.
. selftests/harness/ktap.sh
. selftests/harness/suites.sh

table_names_every_test() {
	diff <(kernel_tests) <(suite_lines all | cut -d'|' -f3 | xargs -rn1 | sort -u)
}

ktap_run table_names_every_test
ktap_done
