#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# shellcheck disable=SC2016
. selftests/lint/lint.sh

scripts() {
	all_files | xargs awk 'FNR == 1 && (FILENAME ~ /\.sh$/ || /^#!.*sh$/) { print FILENAME }
		{ nextfile }' | xargs -r shellcheck -x -P SCRIPTDIR -f gcc
}

printf '#!/bin/sh\nrm $1\n' >"$tmp/bad"
planted() {
	FILES=("$tmp/bad")
	scripts
}

ktap_run finds_a_planted_fault finds SC2086 planted
ktap_run scripts
ktap_done
