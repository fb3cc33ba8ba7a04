#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The lab box's half of --host. The action and its arguments are set before this text.
top=/fncost-lab
PATH=$PATH:/usr/sbin:/sbin

# Whatever an earlier boot left.
clean() {
	[ ! -s $top/installed ] || rm -rf "/lib/modules/$(cat $top/installed)"
	[ ! -s $top/configured ] || rm -f "/boot/config-$(cat $top/configured)"
	rm -rf $top
}

# later COMMAND: once ssh has gone.
later() {
	setsid sh -c "trap '' HUP; sleep 1; sync; $1" </dev/null >/dev/null 2>&1 &
}

check() {
	[ "$(id -u)" -eq 0 ] || { echo "it needs a login as root" >&2; return 1; }
	command -v kexec >/dev/null || { echo "it has no kexec; on Debian, install kexec-tools" >&2; return 1; }
	if grep -qs '\[\(integrity\|confidentiality\)\]' /sys/kernel/security/lockdown; then
		echo "its kernel is locked down, and starts no unsigned one; turn Secure Boot off" >&2
		return 1
	fi
	! grep -qsx 1 /proc/sys/kernel/kexec_load_disabled ||
		{ echo "it has kernel.kexec_load_disabled set" >&2; return 1; }
	uname -m
}

identify() {
	cat /proc/sys/kernel/random/boot_id
	if grep -q "init=$top/init" /proc/cmdline; then echo ours; else echo own; fi
}

configuration() {
	zcat /proc/config.gz 2>/dev/null || cat "/boot/config-$(uname -r)"
}

modules() {
	echo Module
	cut -d' ' -f1 /proc/modules 2>/dev/null | sort
}

# has_modules RELEASE
has_modules() {
	[ -e "/lib/modules/$1" ]
}

make_initramfs() {
	if command -v mkinitramfs; then
		mkinitramfs -o $top/initramfs "$1"
	elif command -v dracut; then
		dracut --force $top/initramfs "$1"
	elif command -v mkinitcpio; then
		mkinitcpio -k "$1" -g $top/initramfs
	fi
}

# The first process of our kernel starts a timer. That leads back to the box's own kernel,
# unless a job is running whenever it expires.
write_init() {
	cat >$top/init <<END
#!/bin/sh
PATH=/usr/sbin:/usr/bin:/sbin:/bin
(
	trap '' HUP INT TERM
	while sleep $1 && [ -s $top/pid ] && kill -0 "\$(cat $top/pid)"; do :; done
	sync &
	sleep 5
	reboot -f
) </dev/null >/dev/null 2>&1 &
exec $2 "\$@"
END
	chmod 755 $top/init
}

# load RELEASE SECONDS CMDLINE
load() {
	if ! has_modules "$1" && [ -d "$top/lib/modules/$1" ]; then
		mkdir -p /lib/modules && echo "$1" >$top/installed && mv "$top/lib/modules/$1" /lib/modules || return
	fi
	# Debian 12's mkinitramfs stops unless that file says which compression the kernel has.
	if [ ! -e "/boot/config-$1" ]; then
		mkdir -p /boot && echo "$1" >$top/configured && cp $top/config "/boot/config-$1" || return
	fi
	make_initramfs "$1" || return
	init=/sbin/init cmdline=
	set -f
	# shellcheck disable=SC2013 # its words
	for word in $(cat /proc/cmdline); do
		case $word in
		init=*) init=${word#init=} ;;
		BOOT_IMAGE=* | initrd=*) ;;
		*) cmdline="$cmdline$word " ;;
		esac
	done
	write_init "$2" "$init"
	[ ! -e $top/initramfs ] || initramfs=--initrd=$top/initramfs
	rescue='panic=5 oops=panic softlockup_panic=1 rd.shell=0 rd.emergency=reboot'
	kexec -a -l $top/image ${initramfs:+"$initramfs"} \
		--command-line="${cmdline}init=$top/init $rescue${3:+ }$3" || return
	if [ -d /run/systemd/system ]; then later 'systemctl kexec'; else later 'kexec -e'; fi
}

run() {
	echo $$ >$top/pid
	$top/job/run
}

go_home() {
	later 'reboot; sleep 60; reboot -f'
}

"$@"
