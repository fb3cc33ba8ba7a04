#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
FUZZ_RUNS=${FUZZ_RUNS:-100000} exec selftests/fuzz/parsers_test.sh "$@"
