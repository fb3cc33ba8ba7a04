#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# make check must count a test that goes wrong in any way as a failure.
. selftests/harness/ktap.sh

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# counts "PASSED FAILED SKIPPED" SCRIPT [JOB_STATUS]
counts() {
	printf '#!/bin/sh\n%s\n' "$2" >"$tmp/test"
	chmod +x "$tmp/test"
	selftests/harness/run-tests "$tmp/test" >"$tmp/log"
	expect 0 "^$1\$" awk -v status="${3:-0}" -f selftests/harness/tally.awk "$tmp/log"
}

# script_counts "PASSED FAILED SKIPPED" BODY: the same for a script whose one test is BODY.
script_counts() {
	counts "$1" ". selftests/harness/ktap.sh; one() { $2; }; ktap_run one; ktap_done"
}

cut_short() {
	printf '#> test\n1..1\nok 1\n' >"$tmp/log"
	expect 0 '^1 1 0$' awk -v status=0 -f selftests/harness/tally.awk "$tmp/log"
}

ktap_run passes counts '2 0 0' 'echo 1..2; echo ok 1 a; echo ok 2 b'
ktap_run fails counts '1 1 0' 'echo ok 1 a; echo not ok 2 b; echo 1..2; exit 1'
ktap_run fails_but_exits_0 counts '0 1 0' 'echo not ok 1 a; echo 1..1'
ktap_run skips_one counts '1 0 1' 'echo "ok 1 a # SKIP why"; echo ok 2 b; echo 1..2'
ktap_run skips_all counts '0 0 1' 'echo "1..0 # SKIP why"; exit 4'
ktap_run skips_without_a_reason counts '0 1 0' 'echo "ok 1 a # SKIP"; echo 1..1'
ktap_run exits_4_without_a_reason counts '0 1 0' 'echo 1..0; exit 4'
ktap_run exits_4_after_passing counts '1 1 0' 'echo 1..1; echo ok 1 a; exit 4'
ktap_run script_skips script_counts '0 0 1' 'printf half; ktap_skip why; false'
ktap_run script_skips_without_a_reason script_counts '0 1 0' 'ktap_skip ""'
ktap_run status_4_is_no_skip script_counts '0 1 0' 'echo why; return 4'
ktap_run jq_without_a_result script_counts '0 1 0' 'echo [] | jq -e ".[]"'
ktap_run no_plan counts '1 1 0' 'echo ok 1 a'
ktap_run short_of_its_plan counts '1 1 0' 'echo 1..2; echo ok 1 a'
ktap_run empty_plan counts '0 1 0' 'echo 1..0'
ktap_run silent counts '0 1 0' 'true'
ktap_run dies counts '1 1 0' 'echo 1..1; echo ok 1 a; kill -9 $$'
ktap_run exits_1_after_passing counts '1 1 0' 'echo 1..1; echo ok 1 a; exit 1'
ktap_run guest_fails counts '1 1 0' 'echo 1..1; echo ok 1 a' 123
ktap_run cut_short
ktap_done
