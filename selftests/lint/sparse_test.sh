#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
. selftests/lint/lint.sh

modules() {
	local objects=$root/build/sparse-$1

	kernel_select "$1"
	selftests/vm/fetch "$1" || return
	link_module_sources "$objects"
	: >"$tmp/checked"
	SPARSE_CHECKED=$tmp/checked kbuild "$objects" -k C=2 CHECK="$root/selftests/lint/sparse" ||
		return 1
	[ -s "$tmp/checked" ] || { echo "kbuild ran sparse on no file"; return 1; }
}

for name in "${BASIC_KERNELS[@]}"; do
	ktap_run "modules_for_$name" modules "$name"
done
ktap_done
