#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "ab --host" against a lab box that is a guest: it has a disk, runs sshd on a port of this
# machine's loopback, and starts kernels by kexec.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh
. selftests/vm/kernels.sh

PATH=$PATH:/usr/sbin:/sbin
fncost=$(realpath "${FNCOST:-user/fncost}")
kernel_select 6.12
selftests/vm/fetch 6.12 box || exit
release=$(<"$kernel_dir/release")
image=$kernel_dir/boot/vmlinuz-$release
tmp=$(mktemp -d)
trap 'kill $qemu_pid; wait; rm -rf "$tmp"' EXIT
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')

make_initramfs() {
	local path number=100

	mkdir -p "$tmp"/initramfs/{bin,drivers} && cp "$CACHE/box/bin/busybox" "$tmp/initramfs/bin" &&
		cp selftests/lab/box-init "$tmp/initramfs/init" || return
	while read -r path; do
		xz -dcf "$path" >"$tmp/initramfs/drivers/$number.ko" && number=$((number + 1)) || return
	done < <(modprobe -C /dev/null -d "$kernel_dir" -S "$release" -a --show-depends virtio_pci \
		virtio_blk virtio_net crc32c_generic ext4 | awk '$1 == "insmod" && !seen[$2]++ { print $2 }')
	(cd "$tmp/initramfs" && find . | cpio --quiet -o -H newc -R 0:0) >"$tmp/root/initrd"
}

# Its mkinitramfs is a stand-in, which needs what Debian's does. Its files become root's as it boots.
make_disk() {
	local root=$tmp/root applet

	cp -a "$CACHE/box" "$root" && make_initramfs && cp "$(command -v hackbench)" "$root/bin" &&
		mkdir -p "$root"/{dev,proc,sys,tmp,run/sshd,"lib/modules/$release"} &&
		ssh-keygen -q -t ed25519 -N '' -f "$tmp/key" && cp "$tmp/key.pub" "$root/etc/ssh/keys" &&
		ssh-keygen -q -t ed25519 -N '' -f "$root/etc/ssh/key" || return
	for applet in $("$root/bin/busybox" --list); do
		[ "$applet" = busybox ] || ln -sf /bin/busybox "$root/bin/$applet"
	done
	ln -sf /bin/busybox "$root/sbin/init"
	# shellcheck disable=SC2016
	printf '#!/bin/sh\ngrep -q ^CONFIG_RD_GZIP=y "/boot/config-$3" && cp /initrd "$2"\n' | install /dev/stdin "$root/bin/mkinitramfs"
	printf '%s\n' root:x:0:0::/:/bin/sh sshd:x:1:1::/:/bin/false >"$root/etc/passwd"
	printf '%s\n' '::sysinit:/bin/chown -R 0:0 /run /etc/ssh' '::respawn:/usr/sbin/sshd -D' \
		'::shutdown:/bin/sync' >"$root/etc/inittab"
	printf '%s\n' 'HostKey /etc/ssh/key' 'AuthorizedKeysFile /etc/ssh/keys' 'StrictModes no' \
		>"$root/etc/ssh/sshd_config"
	mke2fs -q -t ext4 -d "$root" "$tmp/disk" 600M >/dev/null
}

# ssh would read the user's own settings, whatever HOME is.
make_ssh() {
	echo "box $(<"$tmp/root/etc/ssh/key.pub")" >"$tmp/known"
	printf '%s\n' 'HostName 127.0.0.1' "Port $port" 'User root' "IdentityFile $tmp/key" 'IdentitiesOnly yes' \
		'HostKeyAlias box' "UserKnownHostsFile $tmp/known" 'KexAlgorithms curve25519-sha256' >"$tmp/ssh_config"
	printf '#!/bin/sh\nexec %s -F %s "$@"\n' "$(command -v ssh)" "$tmp/ssh_config" |
		install -D /dev/stdin "$tmp/bin/ssh"
	PATH=$tmp/bin:$PATH
}

start_box() {
	selftests/vm/slot timeout 3000 qemu-system-x86_64 -nodefaults -display none -m 1024 \
		-accel tcg,thread=single -cpu qemu64,+rdrand -serial "file:$tmp/console" \
		-drive "file=$tmp/disk,if=virtio,format=raw,cache=unsafe" \
		-nic "user,model=virtio-net-pci,restrict=on,hostfwd=tcp:127.0.0.1:$port-:22" \
		-kernel "$image" -initrd "$tmp/root/initrd" \
		-append 'console=ttyS0 quiet tsc=reliable no_timer_check cryptomgr.notests' &
	qemu_pid=$!
}

comes_up() {
	until ssh -o ConnectTimeout=10 box true 2>/dev/null; do
		kill -0 "$qemu_pid" && sleep 2 || return
	done
}

ab() {
	XDG_CACHE_HOME=$tmp/cache "$fncost" ab "$image" "$image" --host box --max-boots 2 -r 4 -f vfs_write \
		"$@" -- hackbench -g 1 -f 2 -l 20
}

is_on_its_own_kernel() {
	ssh box 'cat /proc/cmdline; ! grep -q fncost /proc/cmdline && ! test -e /fncost-lab'
}

both_kernels_run() {
	ab --new-cmdline 'planted="a'\''b;c"' --json >"$tmp/report"
	jq -en 'input | .boots == 2 and .base.runs >= 4 and .change_pct != null and
		(.differences | tostring | contains("planted"))' "$tmp/report" && is_on_its_own_kernel
}

# With no initramfs to run and no root, the kernel panics.
it_comes_back_after_a_panic() {
	expect 125 'came back on its own kernel.*; see /' ab --cmdline rdinit=/absent &&
		grep -a 'Kernel panic' "$tmp/console" && is_on_its_own_kernel
}

it_comes_back_with_no_network() {
	expect 125 'came back on its own kernel.*; see /' ab --cmdline no_network --boot-timeout 60 &&
		is_on_its_own_kernel
}

make_disk && make_ssh && start_box || exit
ktap_run comes_up
ktap_run both_kernels_run
ktap_run it_comes_back_after_a_panic
ktap_run it_comes_back_with_no_network
ktap_done
