#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What FILE:GLOB selects, and what is said of a file that cannot be probed.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

fncost=$(realpath "${FNCOST:-user/fncost}")
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
cd "$tmp" || exit

cat >a.c <<'EOF'
static int twin(void) { return 1; }
int parse_head(void) { return twin(); }
int parse_alias(void) __attribute__((alias("parse_head")));
int clone_of(void) __asm__("parse_body.isra.0");
int clone_of(void) { return 2; }
int part_of(void) __asm__("parse_body.cold");
int part_of(void) { return 3; }
int one(void) __asm__("_ZN4shop5priceEiPKc");
int one(void) { return 4; }
int other(void) __asm__("_ZN4shop5priceEd.constprop.0");
int other(void) { return 5; }
static void *choose(void) { return one; }
int chosen(void) __attribute__((ifunc("choose")));
int main(void) { return 0; }
EOF
echo 'static int twin(void) { return 6; } int b(void) { return twin(); }' >b.c
cc -c -fPIC -g a.c b.c && cc -o prog a.o b.o && cc -shared -o libtwo.so.1 a.o b.o || exit 1

# lists PATTERN NAME...
lists() {
	diff <("$fncost" list --json "$1" | jq -r '.functions[].name') <(printf '%s\n' "${@:2}")
}

refuses() {
	expect 2 "$2" "$fncost" list "$1"
}

globs_aliases_and_clones() {
	lists './prog:parse_*' parse_alias parse_body.isra.0 &&
	lists ./prog:parse_head parse_alias && lists ./prog:parse_body parse_body.isra.0
}

namesakes_are_told_apart() {
	lists ./prog:twin twin 'twin#2' && lists "./prog:main,$tmp/prog:main" main &&
	lists ./prog:main,./libtwo.so.1:main main 'main#2'
}

cxx_names() {
	local both=('shop::price(int, char const*)' 'shop::price(double).constprop.0')

	lists ./prog:shop::price "${both[@]}" && lists './prog:shop::*' "${both[@]}" &&
	lists "./prog:${both[0]},./prog:main" "${both[0]}" main &&
	lists ./prog:_ZN4shop5priceEd "${both[1]}"
}

files_are_searched_for() {
	mkdir lib bin && cp libtwo.so.1 lib/libfar.so.1 && cp prog bin/far &&
	LD_LIBRARY_PATH=$tmp/lib lists libfar.so.1:b b && PATH=$tmp/bin:$PATH lists far:b b &&
	lists prog:b b && lists libc.so.6:malloc malloc
}

stripped_files() {
	strip -o bare prog && strip -o libbare.so libtwo.so.1 &&
	refuses './bare:*' 'bare is stripped.*debug symbols' &&
	refuses ./libbare.so:twin 'stripped of all but its exported' && lists ./libbare.so:b b &&
	objcopy --only-keep-debug prog prog.debug && objcopy --add-gnu-debuglink=prog.debug bare &&
	lists ./bare:b b && refuses ./prog.debug:b 'is a debug file'
}

files_that_are_no_programs() {
	echo '#!/bin/sh' >script
	refuses ./script:main 'script is a script' &&
	refuses ./nothing:main 'cannot open ./nothing: No such file' &&
	refuses nothing:main 'cannot find nothing in PATH' &&
	refuses ./a.c:main 'not an ELF file' && refuses ./a.o:main 'is an object file' &&
	refuses "$tmp:main" 'not a regular file'
}

names_that_are_no_functions() {
	refuses ./prog:mian "matches 'mian'; did you mean main" &&
	refuses ./prog:chosen 'several versions of chosen' &&
	refuses ./prog: 'as FILE:FUNCTION' && refuses shop::price 'as FILE:FUNCTION'
}

ktap_run globs_aliases_and_clones
ktap_run namesakes_are_told_apart
ktap_run cxx_names
ktap_run files_are_searched_for
ktap_run stripped_files
ktap_run files_that_are_no_programs
ktap_run names_that_are_no_functions
ktap_done
