#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Programs of several kinds under uprobes, in a guest.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

here=selftests/slow/application
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# holds NAME FILTER: the jq filter is true of that result, in which f(NAME) is a function.
holds() {
	jq -en "def f(\$name): first(.functions[] | select(.name == \$name)) // {}; input | $2" \
		"$tmp/out/$1.json" || { head -c 3000 "$tmp/out/$1.json"; return 1; }
}

# guest KERNEL DIRECTORY [ARGUMENT]
guest() {
	selftests/vm/run --kernel "$1" --icount --timeout 900 --out "$2" --copy "$here/guest.sh" \
		--with "$tmp/throws" --copy "$tmp/throws" --copy "$tmp/fixed" --copy "$tmp/split" \
		--copy "$tmp/split.debug" -- ./guest.sh "${@:3}"
}

# With no execlp(), "fixed" can start no other program. From 6.13, all of libc is timed in it.
measure_in_a_guest() {
	g++ -O2 -o "$tmp/throws" "$here/throws.cc" &&
	cc -O2 -no-pie -fcf-protection -pthread -Wl,--defsym=execlp=0 -o "$tmp/fixed" \
		selftests/kernel/uprobe_workload.c &&
	cc -O2 -g -pie -fPIE -pthread -o "$tmp/split" selftests/kernel/uprobe_workload.c &&
	objcopy --only-keep-debug "$tmp/split" "$tmp/split.debug" &&
	objcopy --strip-all --add-gnu-debuglink="$tmp/split.debug" "$tmp/split" &&
	guest 6.12 "$tmp/out" && guest newest "$tmp/out/newest" libc
}

exceptions_are_caught() {
	holds throws '(f("shop::sell(int)") | .calls == 10 and .samples == 0) and
		(f("qsort") | .calls == 5 and .samples == 0) and
		f("shop::price(int, char const*)").samples == 5 and
		f("shop::price(double)").samples == 1 and f("malloc").samples >= 10 and
		any(.notes[]; test("not timed.*shop::"))'
}

# The workload's leaf takes 2,000 instructions.
leaf_is_measured() {
	holds "$1" 'f("app_leaf") | .calls == 30 and .ns_per_call > 1900 and .ns_per_call < 2100'
}

all_of_libc_does_no_harm() {
	holds newest/libc 'f("pthread_create") | .calls == 4 and .samples == 4' &&
	holds libc '(f("pthread_create") | .calls == 4 and .samples == 0) and
		f("calloc").samples > 0'
}

kernel_and_program_in_one_model() {
	"$FNCOST" model --json -o "$tmp/out/mixed.json" "$tmp/out/mixed.fnc" &&
	holds mixed '.r2 > 0.99 and ([.functions[].name] | sort) == ["__task_pid_nr_ns", "app_leaf"]'
}

top_joins_a_running_process() {
	holds top '(f("app_leaf").calls / f("app_parent").calls - 3 | fabs) < 0.1'
}

ktap_run measure_in_a_guest
ktap_run exceptions_are_caught
ktap_run another_sessions_program_is_unharmed holds beside 'f("qsort").calls == 5'
ktap_run fixed_address_with_landing_pads leaf_is_measured fixed
ktap_run stripped_with_a_debug_file leaf_is_measured split
ktap_run all_of_libc_does_no_harm
ktap_run kernel_and_program_in_one_model
ktap_run top_joins_a_running_process
ktap_done
