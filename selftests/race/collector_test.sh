#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs the collector's stress test under ThreadSanitizer, built from only what it needs.
set -euo pipefail

test=build/race/collector_test
mkdir -p build/race
read -ra cflags < <(make -s --no-print-directory -C selftests cflags CFLAGS='-O1 -g')
(cd selftests && "${CC:-cc}" "${cflags[@]}" -fsanitize=thread -o "../$test" unit/collector_test.c \
	../user/collect/{module/{collector,threads,sum},sysfs}.c ../user/recording/totals.c \
	../user/util/*.c -lnettle -liberty -lunistring -ljansson -lz -lm)

# GCC 12's runtime cannot place its shadow memory where addresses are very random.
fixed=(setarch -R)
"${fixed[@]}" true 2>/dev/null || fixed=()
TSAN_OPTIONS='halt_on_error=1 exitcode=99' exec "${fixed[@]}" "$test"
