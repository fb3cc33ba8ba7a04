#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
. selftests/lint/lint.sh

# In the tree that the guests use, so that nothing is compiled twice.
# shellcheck disable=SC2154 # build_modules sets modules_dir
modules() {
	kernel_select "$1"
	selftests/vm/fetch "$1" && mkdir -p build || return
	: >"$tmp/checked"
	{
		flock 9 && build_modules && SPARSE_CHECKED=$tmp/checked \
			kbuild "$modules_dir" -k C=2 CHECK="$root/selftests/lint/sparse"
	} 9>"build/$1.lock" || return 1
	[ -s "$tmp/checked" ] || { echo "kbuild ran sparse on no file"; return 1; }
}

# STADD may run far from the core. The add that returns its result does not.
arm64_counts_in_the_core() {
	aarch64-linux-gnu-objdump -d build/linux-arm64-6.12/src/kmod/{count,trampoline}.o >"$tmp/code" &&
	grep -qw ldadd "$tmp/code" && ! grep -w stadd "$tmp/code"
}

for name in "${BASIC_KERNELS[@]}"; do
	ktap_run "modules_for_$name" modules "$name"
done
ktap_run arm64_counts_in_the_core
ktap_done
