#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Plants changes of placement in programs and maps, and expects fncost layout to find them.
# selftests/slow/layout_test.py checks its predictions against cachegrind.
# shellcheck disable=SC2016,SC2086  # assembly has dollars, and the loop variables are numbers
set -u -o pipefail
# shellcheck source=selftests/harness/ktap.sh
. selftests/harness/ktap.sh

FNCOST=$(realpath "${FNCOST:-user/fncost}")
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT
cd "$dir" || exit 1

# holds FILTER ARGUMENT...: the JSON of layout ARGUMENT... satisfies FILTER.
holds() {
	"$FNCOST" layout --json "${@:2}" >out.json && [ "$(jq "$1" out.json)" = true ] && return
	jq -c 'del(.sets)' out.json
	echo "does not hold: $1"
	return 1
}

refused() {
	expect 2 "$1" "$FNCOST" layout "${@:2}"
}

# func NAME INSTRUCTION...
func() {
	printf '.globl %s\n.type %s,@function\n%s:\n' "$1" "$1" "$1"
	printf '%s\n' "${@:2}" ".size $1,.-$1"
}

# assemble OUTPUT [ARCH]
assemble() {
	{ echo '.text; .p2align 16'; cat; } >"$1.s"
	clang --target="${2:-x86_64}-linux-gnu" -g -nostdlib -static -fuse-ld=lld -Wl,-e,0 -o "$1" "$1.s"
}

profile() {
	echo function,calls >p.csv
	printf '%s\n' "$@" >>p.csv
}

# colliding SIZE WAYS LINE GROWTH: when cold grows by two lines, all the hot functions meet in set 2.
colliding() {
	local way=$(($1 / $2)) i

	func first ".skip $((2 * $3))"
	for ((i = 0; i <= $2; i++)); do
		func hot$i ".nops $(($3 - 1))" ret
		if [ $i = 1 ]; then
			func cold ".skip $((way - 3 * $3 + $4))"
		else
			func unused$i ".skip $((way - $3))"
		fi
	done
}

build_colliding() {
	colliding "$@" 0 | assemble a && colliding "$@" $((2 * $3)) | assemble b &&
		profile cold,1 $(seq -f hot%g,1000 0 "$2")
}

names_the_colliding_functions_and_the_cold_one() {
	build_colliding "$@" &&
		holds "[.conflicts[] | [.set, .new, .hot_lines, .functions]] ==
			[[2, true, [2, $2 + 1], [range($2 + 1) | \"hot\(.)\"]]] and
			(.first_shift | .function == \"cold\" and .bytes == 2 * $3 and
				.next_hot == \"hot2\" and (.source | endswith(\"b.s\"))) and
			([.sets[].hot_lines[0]] | add) == $2 + 1 and (.sets | length) == $1 / $2 / $3" \
			a b --profile p.csv --icache "$1,$2,$3" &&
		holds '.conflicts == [] and .first_shift.kind == "shrank"' \
			b a --profile p.csv --icache "$1,$2,$3"
}

the_text_fits_a_mail() {
	build_colliding 32768 8 64 &&
		expect 0 '^First shift: cold .* grew from 3904 to 4032' \
			"$FNCOST" layout a b --profile p.csv --suggest >text &&
		grep -q 'set 2 (new): 2 -> 9 hot lines' text && grep -q 'misses by -100%' text &&
		! grep '.\{73\}' text
}

blank_calls_are_not_cold() {
	build_colliding 32768 8 64 && profile hot0,1000 hot1,n/a hot2, &&
		holds 'any(.notes[]; test("no calls for 2 of its functions, such as hot1"))' \
			a b --profile p.csv
}

a_trickle_of_calls_is_no_conflict() {
	profile $(seq -f hot%g,100000 0 7) hot8,200
	holds '.conflicts == [] and .sets[2].hot_lines[1] == 9' a b --profile p.csv
}

without_a_profile_only_the_shift_is_known() {
	holds '.first_shift.function == "cold" and .sets == null and .b.predicted_misses == null' a b &&
		holds '.first_shift.function == null' a a
}

# kernel_map PROGRAM BASE: as System.map would have it if the text started at BASE.
kernel_map() {
	local address rest start=

	nm -n "$1" | while read -r address rest; do
		[ -n "$start" ] || { start=$address; printf '%016x T _stext\n' "$2"; }
		printf '%016x %s\n' $(($2 + 0x$address - 0x$start)) "$rest"
	done
}

maps_are_read_whatever_their_base_and_form() {
	local found='.first_shift.function == "cold" and .first_shift.next_hot_bytes == 128 and
		[.conflicts[] | .set, (.functions | length)] == [2, 9]'

	profile $(seq -f hot%g,1000 0 8)
	kernel_map a 0xffffffff81000000 >a.map
	kernel_map b 0xffffffffa7e00000 >b.map
	{ echo '$ sudo cat /proc/kallsyms'; sort -k3 b.map; } | sed 's/^/> /; s/$/ \r/' >mailed.map
	nm -S a >a.nm
	holds "$found" a.map b.map --profile p.csv && ! grep -q a7e0 out.json &&
		holds "$found and (.notes[0] | test(\"skipped: 1\"))" a.map mailed.map --profile p.csv &&
		holds "$found" a.nm <(nm -S b) --profile p.csv &&
		holds "$found" a b.map --profile p.csv
}

# map NAME:SIZE...
map() {
	local address=0xffffffff81000000 entry

	for entry; do
		printf '%016x T %s\n' $((address)) "${entry%:*}"
		address=$((address + ${entry#*:}))
	done
}

# shift_is FUNCTION KIND BYTES NAME:SIZE...: B has those, where A has the ones below.
shift_is() {
	map x:64 y:64 warm:64 z:96 w:64 hot:64 last:64 _etext:0 >1.map
	map "${@:4}" _etext:0 >2.map
	holds ".first_shift | [.function, .kind, .bytes] == [$1, $2, $3]" 1.map 2.map --profile p.csv
}

# Pitfall: modelling sets but not alignment.
the_first_shift_is_one_that_reaches_hot_code() {
	profile hot,1000
	shift_is '"n"' '"added"' 32 x:64 n:32 y:64 warm:64 z:112 w:64 hot:64 last:64 &&
		shift_is '"z"' '"removed"' -96 x:64 y:64 warm:64 w:64 hot:64 last:64 &&
		shift_is '"z"' '"grew"' 16 x:80 y:48 warm:64 z:112 w:64 hot:64 last:64 &&
		shift_is '"x"' '"reordered"' -64 y:64 warm:64 z:96 w:64 hot:64 last:64 x:64 &&
		shift_is '"z.isra.0"' '"shrank"' -32 x:64 y:64 warm:64 z.isra.0:64 w:64 hot:64 last:64 &&
		shift_is null null null x:64 y:64 warm:64 z:96 w:64 hot:64 last:128
}

modules_are_placed_on_their_own() {
	profile hot,1000
	printf '%s\t[m]\n' 'ffffffffc0001010 t cold' 'ffffffffc0001050 t hot' >1.map
	printf '%s\t[m]\n' 'ffffffffc0777010 t cold' 'ffffffffc0777060 t hot' >2.map
	holds '(.first_shift | [.function, .module, .bytes]) == ["cold", "m", 16] and
		(.functions[0] | [.a.mod_line, .b.mod_line]) == [16, 32]' 1.map 2.map --profile p.csv
}

# Pitfalls: trusting sets where a way is larger than a page; confirming with probes on, or with an
# option that also drops a mitigation.
advice_has_its_caveats() {
	profile hot,1000
	printf '%s\n' 'ffffffff81000000 T cold' 'ffffffff81000040 T hot' >1.map
	printf '%s\n' 'ffffffff81000000 T cold' 'ffffffff81000050 T hot' >2.map
	holds 'tostring | test("ITS mitigation") and test("bare runs") and
		(test("larger than a page") | not)' 1.map 2.map --profile p.csv --suggest &&
		holds 'any(.notes[]; test("larger than a page"))' 1.map 2.map --profile p.csv \
			--icache 64K,4,64
}

cat >change.c <<'END'
#define KEEP __attribute__((noinline))
volatile int before[1 + 5000 * B] = { 1 }, table[64] = { 2 }, sink = 3;
KEEP void cold(void) { sink = before[0]; if (B) { sink = 1; sink = 2; sink = 3; sink = 4; sink = 5; } }
KEEP void one(void) { sink = 1; }
KEEP void two(void) { sink = 2; }
KEEP int moved(int n) { int s = 0; while (n--) { s += table[n]; one(); } return s + sink; }
KEEP int constant(int n) { return sink + n + 40 + B; }
KEEP int element(void) { return *(volatile int *)((long)sink * 8 + 16 + 4 * B); }
KEEP int callee(void) { B ? two() : one(); return sink; }
END

# changes_are_told_from_moves ARCH OPTION...
changes_are_told_from_moves() {
	local b

	for b in 0 1; do
		clang --target="$1-linux-gnu" -O2 -g -DB=$b -nostdlib -fuse-ld=lld -Wl,-e,0 "${@:2}" \
			-o c$b change.c || return
	done
	profile {moved,constant,element,callee,one},1000
	holds '(.functions | map({(.name): .status}) | add) == { moved: "moved", one: "moved",
			constant: "changed", element: "changed", callee: "changed" } and
		(.first_shift | .function == "cold" and .source == "change.c")' c0 c1 --profile p.csv
}

# The upper part of an address is set far from the lower one, and passes through the stack.
arm64_addresses_are_followed() {
	local b

	for b in 0 1; do
		{
			func hot 'b 2f' '1: ldp x3, x4, [sp, 16]' 'mov x5, x4' 'ldr x0, [x5, :lo12:v]' ret \
				'2: adrp x1, v' 'str x1, [sp, 24]' 'b 1b'
			func field 'adrp x1, v' 'ldr x1, [x1, :lo12:v]' "ldr x0, [x1, 8 * $b]" ret
			echo ".data; .p2align 3; .skip 8 + 5000 * $b; v: .quad 0"
		} | assemble v$b aarch64 || return
	done
	profile hot,1000 field,100
	holds '[.functions[].status] == ["unmoved", "changed"]' v0 v1 --profile p.csv
}

objects_and_debug_files_are_read() {
	local b

	for b in 0 1; do
		gcc -O2 -g -DB=$b -fno-toplevel-reorder -c -o m$b.ko change.c &&
			gcc -nostdlib -static -Wl,-e,0 -o d$b m$b.ko &&
			objcopy --only-keep-debug d$b d$b.debug && strip d$b &&
			objcopy --add-gnu-debuglink=d$b.debug d$b || return
	done
	profile moved,1000 constant,10
	set -- '[.functions[].status] == ["moved", "changed"] and .first_shift.source == "change.c"'
	holds "$1" m0.ko m1.ko --profile p.csv && holds "$1" d0 d1 --profile p.csv &&
		cp d0.debug d1.debug && refused 'd1 is stripped' d0 d1
}

# looping ARCH COLD_BYTES: a loop of 24 bytes at the start of spin, and one with an aligned body.
looping() {
	local step branch return=ret

	case $1 in
	x86_64) step='add $1, %rax' branch='.byte 0x48, 0x48; jne' ;;
	aarch64) step='add x0, x0, 1' branch='cbnz x0,' ;;
	ppc64le) step='addi 3, 3, 1' branch=bdnz return=blr ;;
	esac
	func cold ".skip $2"
	func spin '1: .rept 5' "$step" .endr "$branch 1b" $return '.p2align 8'
	func cold2 ".skip $((256 - $2))"
	func padded "1: $step" '.p2align 5' "$step" "$branch 1b" $return
}

# Pitfall: modelling sets but not alignment.
loops_that_cross_or_gain_padding() {
	local b

	for b in 4 20 52; do
		looping "$1" $b | assemble l$b "$1" || return
	done
	profile spin,1000 padded,500
	set -- '[.hazards[] | select(.new and (.kind | test("loop"))) | [.kind, .function, .amount]]'
	holds "$1"' == [["loop_crosses_line", "spin", [1, 2]], ["padding_in_loop", "padded", [0, 16]]] and
		.functions[1].status == "moved"' l4 l52 --profile p.csv --icache 32K,8,64 &&
		holds "$1"'[0] == ["loop_crosses_fetch_block", "spin", [1, 2]]' l4 l20 --profile p.csv &&
		profile spin,1000 && holds "$1 == []" l52 l4 --profile p.csv
}

# The compare and its jump are bytes 0 to 4 of the function, and the return is byte 11.
# Pitfall: missing a jump on a 32-byte boundary.
jumps_on_a_boundary() {
	local b hit

	for b in 0 19 20 26 27 30; do
		{ func cold ".skip 64 + $b"; func hot 'cmp %rax, %rbx' 'je 1f' '.nops 6' '1: ret'; } |
			assemble j$b || return
	done
	profile hot,1000
	for hit in 19:null 20:11 26:null 27:3 30:3; do
		holds ".hazards[0] | .offset == ${hit#*:} and (.kind // \"jcc_erratum\") == \"jcc_erratum\"" \
			j0 "j${hit%:*}" --profile p.csv || return
	done
	holds '.hazards == []' j0 j30 --profile p.csv --cpu zen3
}

aliases_and_prefetch_are_heuristics() {
	local b

	for b in 0 4032; do
		{
			func f 'je 1f' '.nops 61' '1: ret'
			[ $b = 0 ] || func cold ".skip $b"
			func g 'je 1f' '1: ret'
		} | assemble h$b || return
	done
	profile f,1000 g,900
	holds '[.hazards[] | select(.new) | [.kind, .function, .other, .heuristic]] ==
		[["branch_alias", "g", "f", true], ["prefetch_lost", "g", "f", true]]' \
		h0 h4032 --profile p.csv
}

# main runs once, but its loop is as hot as what it calls; no path leads to the bytes in b.
callees_follow_their_callers() {
	{
		func leaf_of_b ret
		func a 'call leaf_of_a' ret
		func main '.nops 256' '1: call a' 'call b' 'jne 1b' ret
		func leaf_of_a '.nops 200' ret
		func b 'jmp 1f' '.skip 3000, 0x50' '1: jmp leaf_of_b'
	} | assemble o || return
	profile main,1 a,1000 b,999 leaf_of_a,1000 leaf_of_b,999
	holds '.suggestion | .order == ["main", "a", "leaf_of_a", "b", "leaf_of_b"] and
		.edges == "static" and .alignment == 64 and .hot_lines < 10' \
		o o --profile p.csv --order order &&
		[ "$(xargs <order)" = 'main a leaf_of_a b leaf_of_b' ]
}

bad_files_are_explained() {
	echo 'ffffffffffffffff B The real System.map is in the linux-image-<version>-dbg package' >stub
	sed 's/^[0-9a-f]*/0000000000000000/' a.map >zeroed
	head -c 60 a.map >short
	head -c 2000 a >truncated
	strip -o stripped a
	gzip -c a >a.gz
	{ head -c 514 /dev/zero; echo HdrS; } >bzImage
	{ cat a.map; echo 'ffffffff82000000 T el0_svc'; } >arm.map
	map other:16 _etext:0 >other.map
	func hot0 ret | assemble arm aarch64
	: >empty
	refused "stub is Debian's stub.*-dbg package" stub a.map &&
		refused 'zeroed has only zeroed addresses.*root' a.map zeroed &&
		refused 'short:3: expected an address' a.map short &&
		refused 'truncated is a truncated' a truncated &&
		refused 'stripped is stripped' stripped b &&
		refused 'a.gz is compressed with gzip' a.gz b &&
		refused "bzImage is a kernel's boot image.*vmlinux" bzImage b &&
		refused 'a is for x86_64, but arm is for aarch64' a arm &&
		refused 'different architectures' arm.map a &&
		refused 'no function in common' a other.map &&
		refused 'empty is empty' empty a &&
		refused 'cannot open missing' a missing &&
		refused 'p.csv is not a recording.*--profile' p.csv a &&
		refused 'none of the functions that ran in p.csv' arm arm --profile p.csv
}

bad_options_are_explained() {
	local geometry

	for geometry in 32K,7,64 48K,8,64 32K,8,48 32K,0,64 32,8,64 99999999999999999999K,8,64; do
		refused "$geometry is an impossible geometry" a b --icache $geometry || return
	done
	refused 'takes SIZE,WAYS,LINE' a b --icache 32K,8 &&
		refused 'takes SIZE,WAYS,LINE' a b --icache -32K,8,64 &&
		refused "knows skylake.*'z80'" a b --cpu z80 &&
		refused 'give --profile' a b --suggest &&
		refused 'b is an input' a b -o ./b &&
		holds '.icache | [.size, .ways, .line] == [49152, 6, 128]' a b --cpu POWER10
}

for cache in '32768 8 64' '65536 4 64' '49152 6 128'; do
	ktap_run "collision in ${cache// //}" names_the_colliding_functions_and_the_cold_one $cache
done
ktap_run the_text_fits_a_mail
ktap_run blank_calls_are_not_cold
ktap_run a_trickle_of_calls_is_no_conflict
ktap_run without_a_profile_only_the_shift_is_known
ktap_run maps_are_read_whatever_their_base_and_form
ktap_run the_first_shift_is_one_that_reaches_hot_code
ktap_run modules_are_placed_on_their_own
ktap_run advice_has_its_caveats
ktap_run 'changes and moves at a fixed address' changes_are_told_from_moves x86_64 -static -fno-pie
for arch in x86_64 aarch64 ppc64le; do
	ktap_run "changes and moves on $arch" changes_are_told_from_moves $arch -static-pie -fpie
	ktap_run "loops on $arch" loops_that_cross_or_gain_padding $arch
done
ktap_run arm64_addresses_are_followed
ktap_run objects_and_debug_files_are_read
ktap_run jumps_on_a_boundary
ktap_run aliases_and_prefetch_are_heuristics
ktap_run callees_follow_their_callers
ktap_run bad_files_are_explained
ktap_run bad_options_are_explained
ktap_done
