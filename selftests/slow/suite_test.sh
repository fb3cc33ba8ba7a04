#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "ab --suite" in real guests. A kprobe event on NEW's command line slows one function.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh
. selftests/vm/kernels.sh

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# ab OPTION...: the report goes in $tmp/report. Ten runs a side know the noisiest workloads to
# 1.5%, and the planted changes are 19% or more.
ab() {
	XDG_CACHE_HOME=$tmp selftests/vm/slot "${FNCOST:-user/fncost}" ab "$image" "$image" \
		--accel icount --max-boots 2 -r 10 --threshold 5 --json "$@" >"$tmp/report"
	status=$?
	jq -r '.workloads[] | [.workload, .verdict, .change_pct, .interval_pct[], .causes[0].function,
		.metric_to_add] | @tsv' "$tmp/report" >>"$tmp/figures"
}

# finds SUITE FUNCTION WORKLOAD...: it is the cause in just those, and the others are unchanged.
finds() {
	ab --suite "$1" --new-cmdline "kprobe_event=p,$2" && [ "$status" -eq 1 ] &&
		jq -e --arg cause "$2" '[.workloads[] | select(.verdict != "unchanged")] |
			map(.workload) == $ARGS.positional and
			all(.verdict == "regression" and .causes[0].function == $cause)' \
			"$tmp/report" --args "${@:3}"
}

a_set_time_with_no_score_is_not_unchanged() {
	cat >"$tmp/suite" <<-'END'
	kernel: sh -c 'timeout 0.05 dd if=/dev/zero of=/dev/null bs=1; echo 5 copies/s, 300 ops/s'
	user:   sh -c 'timeout 0.2 sh -c "while :; do :; done"; true'
	END
	ab --suite "$tmp/suite" && [ "$status" -eq 125 ] &&
		jq -e '.workloads | all(.verdict == "inconclusive" and .metric_to_add) and
			(.[0].metric_to_add | endswith("*ops/s"))' "$tmp/report"
}

kernel_select 6.12 && selftests/vm/fetch 6.12 || exit
image=$kernel_dir/boot/vmlinuz-$(<"$kernel_dir/release")
ktap_run sched finds sched pipe_write hackbench-pipe pipe
ktap_run syscall finds syscall ipcperms msg sem
ktap_run a_set_time_with_no_score_is_not_unchanged
sed 's/^/# /' "$tmp/figures"
ktap_done
