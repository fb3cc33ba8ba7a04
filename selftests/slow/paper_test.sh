#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# model and compare on the runs of four programs that were published with arXiv 2411.17548.
. selftests/harness/ktap.sh

FNCOST=${FNCOST:-user/fncost}
RUNS=../shared/data/paper-runs

needs_data() {
	[ -d "$RUNS" ] || ktap_skip "needs $RUNS"
}

# model FILE FILTER
model() {
	needs_data || return
	"$FNCOST" model --json "$RUNS/$1.csv" |
		jq -en "input | {r2, r2_full, call_share_pct, kept: (.functions | length)} | ., ($2)"
}

# pruned FILE R2: the best that scikit-learn's or scipy's models reached with every function.
pruned() {
	model "$1" ".r2 >= ([$2, .r2_full] | max) - 0.03 and .kept <= 6 and .call_share_pct <= 5"
}

# delays SET BASE PATTERN COUNT: the variants that match, and no others, are regressions.
delays() {
	local file real found=0

	needs_data || return
	for file in "$RUNS/$1".delay-*.csv; do
		real=false
		[[ ! ${file##*/} =~ $3 ]] || real=true found=$((found + 1))
		echo "$file"
		"$FNCOST" compare --same-boot --json "$RUNS/$1.$2.csv" "$file" |
			jq -en "input | (.verdict == \"regression\") == $real and .verdict != \"improvement\"" ||
			return 1
	done
	[ "$found" -eq "$4" ]
}

ktap_run sjeng_is_pruned pruned sjeng/full.clean 0.944
ktap_run freqmine_is_pruned pruned freqmine/full.clean 0.917
ktap_run su2_is_pruned pruned su2/entropy_and_cv.delay-medium-4 0.976
ktap_run imagick_is_modelled model imagick/static_pure.baseline '.r2 >= 0.90'
ktap_run sjeng_delays_are_found delays sjeng/entropy_correlation clean 'high|medium' 9
ktap_run imagick_delays_are_found delays imagick/static_pure baseline 'high|medium-3' 4
ktap_done
