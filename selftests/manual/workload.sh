#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Stands in for each of the manual's benchmarks: 300 calls of $COST instructions.
echo "leaf 300 $COST" >/dev/fncost_fixture && echo "$((60000000 / COST)) requests/s, p99: 1.5"
