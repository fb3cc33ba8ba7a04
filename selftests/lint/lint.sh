# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the linters share. Each checks the files given to it, or else the whole checkout.

. selftests/harness/ktap.sh
. selftests/vm/kernels.sh
. selftests/vm/build.sh

root=$PWD
FILES=("$@")
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

all_files() {
	find "${FILES[@]:-.}" \( -path ./build -o -name .git \) -prune -o \
		-type f ! -name '*.mod.c' -print | sed 's|^\./||' | sort
}

kernel_side() {
	local IFS='|'

	echo "^(uapi|${MODULE_DIRS[*]})/"
}

kernel_files() {
	all_files | grep -E '\.[ch]$' | grep -E "$(kernel_side)"
}

user_files() {
	all_files | grep -E '\.[ch]$' | grep -Ev "$(kernel_side)"
}

# Succeeds only if COMMAND fails and names PATTERN: a linter that finds nothing may be broken.
finds() {
	! "${@:2}" >"$tmp/found" 2>&1 && grep -q -- "$1" "$tmp/found" && return
	cat "$tmp/found"
	echo "the planted fault was not found: $1"
	return 1
}
