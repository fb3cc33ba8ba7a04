#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: parsers_test.sh [TARGET]...
# Gives each parser its seeds, and then FUZZ_RUNS inputs that follow from FUZZ_SEED.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh
unset MAKEFLAGS MAKELEVEL MFLAGS

out=$PWD/build/fuzz
runs=${FUZZ_RUNS:-2000}
dir=$(mktemp -d) || exit 1
trap 'rm -rf "$dir"' EXIT

# elf TARGET NAME OPTION...: a small seed for that architecture.
elf() {
	clang --target="$1-linux-gnu" -O1 -fPIC -nostdlib -fuse-ld=lld -Wl,-N,--build-id \
		-Wno-unused-command-line-argument "${@:3}" -o "$dir/elf/$2" "$dir/seed.cc"
}

# Each benchmark's sample, below its command.
add_samples() {
	local path command

	grep '^[a-z]' selftests/scores/samples | while read -r path command; do
		cat - "selftests/$path" <<<"$command" >"$dir/benchmark/${path//\//-}" || return
	done
}

make_seeds() {
	cp -r selftests/fuzz/seeds/* "$dir" && add_samples &&
	cp selftests/field/go-benchmark/base.txt "$dir/table/go" &&
	mkdir "$dir"/{encoding,recording,histogram,elf,instructions} &&
	printf 'time,\xc2\xb5\r\n1,\xf0\x9f\x90\xa7\r' >"$dir/encoding/utf-8" &&
	printf '\xef\xbb\xbftime\n\xef\xbb\xbf1\n\x1a' >"$dir/encoding/marks" &&
	cat selftests/{unit/recording-v1,fuzz/recording}.sql |
		sqlite3 -bail -cmd 'PRAGMA page_size = 512' "$dir/recording/v1" &&
	printf '\x42\x82\x01\0\0\0\0\0\0\x90\x61\x40\x01\x82\x02\x66' >"$dir/histogram/two" &&
	echo 'int g(int); int (*p)(int); int f(int n) { for (int i = 0; i < n; i++) n -= g(i); return p(n); }
		int h(int n) { return f(n) + 1; }' >"$dir/seed.cc" &&
	elf x86_64 x86.so -shared && elf aarch64 arm64.so -shared && elf x86_64 x86.o -c -g &&
	elf powerpc64le ppc64le.o -c && cp -r "$dir/elf" "$dir/program" &&
	printf '\0\x85\xff\x74\x09\xe8\0\0\0\0\xff\xcf\x75\xf7\xc3\xcc' >"$dir/instructions/x86" &&
	printf '\1\0\4\0\x71\0\0\0\x94\xc1\xff\xff\x54\xc0\3\x5f\xd6' >"$dir/instructions/arm64" &&
	printf '\2\0\0\0\x60\1\0\0\x48\xf8\xff\0\x42\x20\0\x80\x4e' >"$dir/instructions/ppc64le"
}

# fuzz TARGET RUNS: the input that fails is left in build/fuzz/.
fuzz() {
	mkdir -p "$dir/$1"
	FUZZ_TARGET=$1 "$out/fuzzer" -runs="$2" -seed="${FUZZ_SEED:-1}" -timeout=120 -reload=0 \
		-malloc_limit_mb=256 -verbosity=0 -print_funcs=0 -artifact_prefix="$out/$1-" "$dir/$1"
}

# A target that refuses everything tests little.
survives() {
	local share=1

	case $1 in
	machine) share=20 ;;
	recording | elf | program | threads | metric | rules | daemon_config) share=4 ;;
	esac
	expect 0 '^accepted [1-9]' fuzz "$1" $((runs / share))
}

finds_a_planted_bug() {
	! fuzz planted_bug 1000000 2>"$dir/found" && rm "$out"/planted_bug-* &&
		grep -q heap-buffer-overflow "$dir/found"
}

mkdir -p build && flock "$out.lock" make -s -j2 -C selftests -f fuzz/Makefile O="$out" >&2 &&
	make_seeds || exit 1
[ $# -gt 0 ] || ktap_run finds_a_planted_bug
targets=("$@")
[ $# -gt 0 ] || mapfile -t targets < <("$out/fuzzer")
for target in "${targets[@]}"; do
	ktap_run "$target" survives "$target"
done
ktap_done
