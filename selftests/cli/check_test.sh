#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What check refuses before it goes near the kernel, with a status that ends a bisection.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

fncost=${FNCOST:-user/fncost}
dir=$(mktemp -d) || exit 1
trap 'rm -rf "$dir"' EXIT
base=$dir/base.csv
printf '%s\n' time,vfs_read 1.0,100 2.1,200 2.9,300 4.0,400 5.1,500 5.9,600 >"$base"

# aborts PATTERN ARGUMENT...
aborts() {
	pattern=$1
	shift
	expect 128 "$pattern" "$fncost" check "$@"
}

ktap_run no_base aborts "name the recording"
ktap_run two_bases aborts "one recording" "$base" "$base"
ktap_run missing_base aborts "absent.fnc" "$dir/absent.fnc"
ktap_run missing_bad aborts "absent.fnc" "$base" --bad "$dir/absent.fnc" -- true
ktap_run no_command aborts "give a command" "$base"
ktap_run bad_is_no_worse aborts "not clearly worse" "$base" --bad "$base" -- true
ktap_run two_formats aborts "not both" "$base" --json --ktap -- true
ktap_run append_to_nothing aborts "goes with --save" "$base" --append -- true
ktap_run append_to_base aborts "is an input" "$base" --append --save "$dir/./base.csv" -- true
ktap_run report_over_base aborts "is an input" "$base" -o "$base" -- true
ktap_run unwritable_report aborts "cannot write" "$base" -o "$dir/no/report" -- true
ktap_run bad_runs aborts "whole number" "$base" -r 0 -- true
ktap_done
