#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2317 # the test is called through ktap_run
. selftests/harness/ktap.sh

every_named_test_exists() {
	grep -oE '[a-z]+/[a-z_]+: [a-z0-9_]+' Documentation/pitfalls.rst | {
		nr=0 status=0
		while IFS=': ' read -r file name; do
			nr=$((nr + 1))
			grep -qw "$name" "selftests/$file"_test.* || { echo "no $file: $name"; status=1; }
		done
		[ "$nr" -gt 0 ] && exit "$status"
	}
}

ktap_run every_named_test_exists
ktap_done
