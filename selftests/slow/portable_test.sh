#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The tool builds with gcc and clang where libiberty's headers lie as on Fedora, and needs no
# library that start.rst does not name a package for.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

builds_with() {
	make -s -j2 -C user O="$tmp/$1" BIN="$tmp/$1/fncost" CC="$1" WERROR=1 CFLAGS=-O1 \
		CPPFLAGS="-isystem /usr/include/libiberty" && "$tmp/$1/fncost" --version &&
	! grep -rn '#include <libiberty/' user
}

libraries_are_documented() {
	local library package

	[ -x "$tmp/gcc/fncost" ] || return
	for library in $(readelf -d "$tmp/gcc/fncost" | sed -n 's/.*NEEDED.*\[\(.*\)\.so.*/\1/p'); do
		[[ $library != @(libc|libm|libtinfo|libnl-3|liburcu-common|ld-*) ]] || continue
		package=$(dpkg-query -S "*/$library.so" | cut -d: -f1)
		grep -qw -- "${package:?}" Documentation/start.rst || { echo "not named: $package"; return 1; }
	done
}

ktap_run gcc builds_with gcc
ktap_run clang builds_with clang
ktap_run libraries_are_documented
ktap_done
