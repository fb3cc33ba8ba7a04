#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# All the scenes of unit/verdict_rates_test.c, with enough trials to tell a percent.
unset MAKEFLAGS MAKELEVEL MFLAGS
program=$PWD/build/bin/verdict_rates_test

mkdir -p build && flock build/user.lock make -s -C selftests O="$PWD/build" "$program" >&2 &&
	exec "$program" "${TRIALS:-1000}"
