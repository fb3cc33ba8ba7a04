#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
. selftests/lint/lint.sh

read -ra flags < <(make -s --no-print-directory -C selftests cflags)
# The analyzer's default, 225,000 states for each function, alone would take most of make check.
flags+=(-Xclang -analyzer-config -Xclang max-nodes=30000)

# One process a file: clang-tidy 14's va_list check goes wrong from the second file on.
tidy() {
	(cd selftests && xargs -r -P"$(nproc)" -I{} \
		clang-tidy --quiet --config-file="$root/.clang-tidy" {} -- "${flags[@]}") \
		2> >(grep -v 'warnings\? generated' >&2)
}

planted() {
	echo 'int f(void) { int *p = 0; return *p; }' >"$tmp/bad.c"
	echo "$tmp/bad.c" | tidy
}

user_side() {
	user_files | grep '\.c$' | xargs -r realpath | tidy
}

ktap_run finds_a_planted_fault finds NullDereference planted
ktap_run user_side
ktap_done
