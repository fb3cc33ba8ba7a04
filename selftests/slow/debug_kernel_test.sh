#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A quiet debug kernel means something: each of its checks finds a planted fault.
. selftests/harness/ktap.sh

console=$(mktemp)
trap 'rm -f "$console"' EXIT

ktap_run runner_fails expect 123 'vm: the kernel complained' \
	selftests/vm/run --kernel debug --icount --timeout 900 --console "$console" -- \
	modprobe fncost_fault misuse=1 leak=1
ktap_run kasan grep -a 'KASAN: slab-out-of-bounds' "$console"
ktap_run ubsan grep -a 'UBSAN: shift-out-of-bounds' "$console"
ktap_run atomic_sleep grep -a 'sleeping function called from invalid context' "$console"
ktap_run rcu grep -a 'suspicious RCU usage' "$console"
ktap_run lockdep grep -a 'circular locking dependency' "$console"
ktap_run kmemleak grep -a 'unreferenced object' "$console"
ktap_done
