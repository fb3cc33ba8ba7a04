#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "ab" from the Debian package, as an unprivileged user outside the checkout, with real guests.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh
. selftests/vm/kernels.sh

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
chmod 755 "$tmp"
slot=$PWD/selftests/vm/slot
as_user=()
[ "$(id -u)" -ne 0 ] || as_user=(setpriv --reuid nobody --regid nogroup --clear-groups)

# unpack KERNEL: as from its packages, where that user can read it. Sets $image.
unpack() {
	kernel_select "$1" && selftests/vm/fetch "$1" && release=$(<"$kernel_dir/release") &&
		{ cp -al "$kernel_dir" "$tmp/$1" || cp -a "$kernel_dir" "$tmp/$1"; } && chmod 755 "$tmp/$1" &&
		sed -i "s|$kernel_dir/usr/src/|/usr/src/|g" "$tmp/$1/usr/src/linux-headers-$release/Makefile" &&
		image=$tmp/$1/boot/vmlinuz-$release
}

# With the PATH that Debian gives a user, which has no sbin.
ab() {
	(cd "$tmp/home" && "$slot" "${as_user[@]}" env -i HOME="$tmp/home" PATH=/usr/bin:/bin \
		"$tmp/package/usr/bin/fncost" ab "$image" "$image" --accel icount "$@")
}

install_package() {
	make -s deb && dpkg-deb -x build/deb/fncost_*.deb "$tmp/package" && mkdir -m 777 "$tmp/home"
}

# finds_the_clearing OPTION...
finds_the_clearing() {
	ab --new-cmdline init_on_free=1 --max-boots 2 --json "$@" -- hackbench -g 1 -l 20 >"$tmp/report"
	jq -c '[.verdict, .change_pct, [.causes[].function]]' "$tmp/report" &&
		jq -e '.verdict == "regression" and (.causes[0].function | test("free"))' "$tmp/report"
}

a_script_has_its_files() {
	echo 'hackbench -g 1 -f 2 -l 10 && grep -q planted input made' >"$tmp/home/run it.sh" &&
		echo planted >"$tmp/home/input" &&
		expect 0 '^Verdict: unchanged' ab --with hackbench --copy input --setup 'cp input made' \
			--threshold 20 -r 6 -f vfs_write -- sh 'run it.sh'
}

a_panic_is_no_verdict() {
	expect 125 'the kernel panicked \(Kernel panic.*; see /' ab --setup 'echo c >/proc/sysrq-trigger' -- true
}

# The sign of life ends, though the kernel goes on.
a_hang_is_no_verdict() {
	expect 125 'the kernel hung.*; see /' ab --boot-timeout 40 --setup 'kill -STOP -1; kill -STOP $$' -- true
}

make_root() {
	selftests/vm/run --kernel arm64-6.12 --build-only && cp -a "$sysroot" "$tmp/root" &&
		chmod 755 "$tmp/root" && rm -r "$tmp/root"/usr/{include,share} &&
		"$triplet-objcopy" --strip-debug build/arm64/bin/fncost "$tmp/root/usr/bin/fncost"
}

install_package && unpack 6.12 || exit
ktap_run x86_64 finds_the_clearing
ktap_run a_script_has_its_files
ktap_run a_panic_is_no_verdict
ktap_run a_hang_is_no_verdict
unpack arm64-6.12 && make_root || exit
ktap_run arm64 finds_the_clearing --root "$tmp/root"
ktap_done
