# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# The guests, and everything in which they differ.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/fncost
# The release whose checkpatch and kselftest runner we use.
SCRIPTS_FROM=6.12
SCRIPTS=$CACHE/scripts-$SCRIPTS_FROM
SOURCE=$CACHE/source-$SCRIPTS_FROM

# The Debian release whose backports have the newest kernel.
NEWEST_FROM=trixie

# name, Debian architecture, origin, and what follows linux-image- or linux-source- in the
# package's name. The origin is the machine's own archives, backports, or a build from source.
KERNELS='
6.1		amd64	stock		amd64
6.12		amd64	stock		6.12-amd64
6.12-rt		amd64	stock		6.12-rt-amd64
newest		amd64	backports	amd64
debug		amd64	source		6.12
arm64-6.12	arm64	stock		6.12-arm64
ppc64le-6.1	ppc64el	stock		powerpc64le
'
# Those that only a test of their own boots.
OTHER_KERNELS='ppc64le-newest ppc64el backports powerpc64le'
# For sparse and the benchmarks. Debian 12's sparse cannot parse the newest headers.
BASIC_KERNELS=(6.1 6.12 arm64-6.12)
DEBUG_CONFIG=$(realpath "$(dirname "${BASH_SOURCE[0]}")/debug.config")

# These wait for a second CPU in a loop that never yields to it under -icount.
ICOUNT_ONE_CPU='6.1'

arch_amd64() {
	triplet=x86_64-linux-gnu
	kbuild_arch=x86
	virtio_bus=virtio_pci
	arch_cmdline=
}

arch_arm64() {
	triplet=aarch64-linux-gnu
	kbuild_arch=arm64
	virtio_bus=virtio_mmio
	arch_cmdline=
}

arch_ppc64el() {
	triplet=powerpc64le-linux-gnu
	kbuild_arch=powerpc
	virtio_bus=virtio_pci
	# Otherwise the module only counts here.
	arch_cmdline=fncost.kretprobes=1
}

kernel_names() {
	awk 'NF { print $1 }' <<<"$KERNELS"
}

# Sets the variables above for kernel $1, and where its unpacked packages belong.
# A path is that of an x86-64 kernel that was built here, and is laid out as those in the cache are.
kernel_select() {
	read -r kernel arch origin flavour < <(awk -v name="$1" '$1 "" == name' <<<"$KERNELS$OTHER_KERNELS"
		[[ $1 != */* ]] || echo "${1##*/} amd64 tree") || return
	"arch_$arch"
	host_arch=$(dpkg --print-architecture)
	kernel_dir=$CACHE/kernel-$kernel
	[ "$origin" != tree ] || kernel_dir=$1
	[ "$origin" != source ] || kernel_dir+=-$(grep ^CONFIG "$DEBUG_CONFIG" | cksum | cut -d' ' -f1)
	sysroot=
	[ "$arch" = "$host_arch" ] || sysroot=$CACHE/sysroot-$arch
}
