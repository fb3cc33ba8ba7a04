#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In a guest: records the fixture's lock workload as it is, and with each PARAMETER=VALUE.
set -eu

modprobe fncost_fixture
# shellcheck disable=SC2016 # for the inner shell
fncost record -o out/fault-none.fnc -r 12 -- sh -c \
	'for job in produce consume produce consume; do echo $job 200 >/dev/fncost_fixture & done; wait'

for fault; do
	name=${fault%=*}
	parameter=/sys/module/fncost_fixture/parameters/$name
	echo "${fault#*=}" >"$parameter"
	fncost record -o "out/fault-$name.fnc" --like out/fault-none.fnc
	fncost record -o "out/suspects-$name.fnc" --like out/fault-none.fnc \
		--suspects "out/fault-$name.fnc"
	echo 0 >"$parameter"
done
