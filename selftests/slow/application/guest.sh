#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Measures the programs that application_test.sh built. Leaves out/NAME.json for each that ran well.

measure() {
	name=$1
	shift
	fncost stat --json -o "out/$name.json" "$@" || rm "out/$name.json"
}

measure libc -f 'libc.so.6:*' -- ./fixed threads 10
[ "$1" != libc ] || exit 0

measure throws -f './throws:shop::*,./throws:main,libc.so.6:qsort,libc.so.6:malloc' -- ./throws
measure fixed -f './fixed:app_*' -- ./fixed calls 10
measure split -f './split:app_*' -- ./split calls 10

# One session would hook qsort()'s return in its own command, while another's throws through it.
fncost stat -f libc.so.6:qsort -- ./fixed calls 100000000 >/dev/null 2>&1 &
until pidof fixed >/dev/null || ! kill -0 $!; do sleep 0.01; done
measure beside -f libc.so.6:qsort -- ./throws
kill $! || rm out/beside.json
wait

fncost record -o out/mixed.fnc -f './split:app_leaf,__task_pid_nr_ns' \
	--param calls=100,1000,3000 --param ids=300,20000,50000 -r 9 --survey-runs 2 -- \
	sh -c './split calls {calls}; ./split malloc {ids}'

# A process that is in the middle of its calls when the probes come, and when they go.
./split threads 100000000 &
fncost top --json -d 0.05 -n 2 -p $! -f './split:app_*' | tail -n 1 >out/top.json
sleep 0.05
kill $! || rm out/top.json
