#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The runner passes on what the command did, and fails on every fault planted in a guest.
# shellcheck disable=SC2016
. selftests/harness/ktap.sh

run=selftests/vm/run
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

passes_everything_on() {
	local word="it's \$a \"b\"  c"

	head -c 3000000 /dev/urandom >"$tmp/data"
	$run --cpus 2 --append planted=1 --copy "$tmp/data" --out "$tmp/out" -- sh -c '
		cp data out/copy
		sleep 1000 &
		echo "$1"; nproc; grep -o planted=1 /proc/cmdline; echo complaint >/dev/stderr
		exit 7' sh "$word" >"$tmp/stdout" 2>"$tmp/stderr"
	[ $? -eq 7 ] || { cat "$tmp/stderr"; return 1; }
	diff <(printf '%s\n' "$word" 2 planted=1) "$tmp/stdout" &&
		grep -x complaint "$tmp/stderr" && cmp "$tmp/data" "$tmp/out/copy"
}

# The sleep outlasts the time-out unless the clock follows the instructions.
counts_instructions() {
	expect 0 inst_retired "$run" --kernel arm64-6.12 --icount --timeout 200 -- \
		sh -c 'sleep 250; ls /sys/bus/event_source/devices/*/events'
}

falls_back_from_kvm() {
	[ -w /dev/kvm ] || ktap_skip "KVM would not be tried here"
	mkdir "$tmp/mock"
	printf '#!/bin/sh\ncase "$*" in *"-accel kvm"*) exit 1 ;; esac\nexec %s "$@"\n' \
		"$(command -v qemu-system-x86_64)" >"$tmp/mock/qemu-system-x86_64"
	chmod +x "$tmp/mock/qemu-system-x86_64"
	expect 0 'emulating instead' env FNCOST_VM_ACCEL= PATH="$tmp/mock:$PATH" "$run" -- true
}

ktap_run passes_everything_on
ktap_run counts_instructions
ktap_run falls_back_from_kvm
ktap_run warning expect 123 'vm: the kernel complained.*WARNING' \
	$run -- modprobe fncost_fault warn=1
ktap_run silent_warning expect 123 'vm: the kernel is tainted' \
	$run -- sh -c 'dmesg -n 1; modprobe fncost_fault warn=1'
ktap_run oops expect 123 'vm: the kernel complained.*NULL pointer' \
	$run --kernel 6.1 -- modprobe fncost_fault oops=1
ktap_run no_success_word expect 123 'vm: the guest ended without' $run -- reboot -f
ktap_run time_out expect 124 'vm: timed out' $run --timeout 5 -- sleep 1000
ktap_run unknown_kernel expect 123 'no kernel 6.10; there are 6.1 ' $run --kernel 6.10 -- true
ktap_run unknown_program expect 123 'cannot find the program absent' $run --with absent -- true
ktap_run bad_number expect 123 'takes a positive whole number' $run --cpus many -- true
ktap_done
