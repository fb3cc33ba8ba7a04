#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Every cut and mixture of unit/samples_test.c.
unset MAKEFLAGS MAKELEVEL MFLAGS
program=$PWD/build/bin/samples_test

mkdir -p build && flock build/user.lock make -s -C selftests O="$PWD/build" "$program" >&2 &&
	STRIDE=1 exec "$program"
