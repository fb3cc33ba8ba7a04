#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Installs fncost from its packages and from a fresh clone, and records with each in a guest.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh
. selftests/harness/clean-root.sh
. selftests/vm/kernels.sh

tmp=$(mktemp -d)
trap 'rm -rf --one-file-system "$tmp"' EXIT
kernel_select 6.12
selftests/vm/fetch 6.12 || exit
release=$(cat "$kernel_dir/release")

# Gives the system in $1 our unpacked kernel's headers and configuration, and none of its code.
add_headers() {
	mkdir -p "$1$kernel_dir/usr/lib" "$1/lib/modules/$release" "$1/boot" &&
	cp -a "$kernel_dir/usr/src" "$1$kernel_dir/usr" &&
	cp -a "$kernel_dir"/usr/lib/linux-kbuild-* "$1$kernel_dir/usr/lib" &&
	cp -a "$kernel_dir/build" "$1$kernel_dir" &&
	cp "$kernel_dir/boot/config-$release" "$1/boot" &&
	ln -s "$kernel_dir/build" "$1/lib/modules/$release/build"
}

# records_with PROGRAM MODULES: in a guest that has lost its own, so fncost has to load this module.
records_with() {
	rm -rf "$tmp/installed" && mkdir -p "$tmp/installed/lib/modules/$release" &&
	cp "$1" "$tmp/installed" && cp -r "$2/updates" "$tmp/installed/lib/modules/$release" &&
	/sbin/depmod -b "$tmp/installed" "$release" &&
	expect 0 '^Verdict: (unchanged|inconclusive)' selftests/vm/run --icount --with modprobe \
		--copy "$tmp/installed" -- sh -ec "
		rm -r /lib/modules /bin/fncost
		mv installed/lib/modules /lib
		mv installed/fncost /bin
		fncost record -o a.fnc -r 8 -f vfs_write -- hackbench -g 1 -f 2 -l 50
		fncost record -o b.fnc --like a.fnc
		fncost compare a.fnc b.fnc || [ \$? -eq 125 ]"
}

packages_pass_lintian() {
	make -s deb && lintian --fail-on error build/deb/*.deb
}

packages_work_in_a_clean_root() {
	local root=$tmp/root

	can_make_root || ktap_skip "needs root and mmdebstrap"
	make_root "$root" libelf1,libssl3,pahole && add_headers "$root" &&
	cp build/deb/*.deb "$root/tmp" &&
	in_root "$root" sh -c 'apt-get -qq update &&
		apt-get -qy --no-install-recommends install /tmp/*.deb' &&
	expect 0 ": installed" in_root "$root" dkms status -k "$release" &&
	expect 0 '^fncost [0-9]' in_root "$root" fncost --version &&
	records_with "$root/usr/bin/fncost" "$root/lib/modules/$release" &&
	in_root "$root" apt-get -qy purge fncost fncost-dkms &&
	! find "$root"/{etc,usr,var/lib/dkms} -name '*fncost*' | grep .
}

a_fresh_clone_installs() {
	git rev-parse HEAD >/dev/null 2>&1 || ktap_skip "not a git checkout"
	git clone -q . "$tmp/clone" &&
	make -s -j"$(nproc)" -C "$tmp/clone" install KDIR="$kernel_dir/build" DESTDIR="$tmp/dest" &&
	records_with "$tmp/dest/usr/local/bin/fncost" "$tmp/dest/lib/modules/$release" &&
	make -s -C "$tmp/clone" uninstall DESTDIR="$tmp/dest" &&
	! find "$tmp/dest" -name '*fncost*' | grep .
}

ktap_run packages_pass_lintian
ktap_run packages_work_in_a_clean_root
ktap_run a_fresh_clone_installs
ktap_done
