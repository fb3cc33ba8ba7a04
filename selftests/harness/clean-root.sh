# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A throwaway Debian 12 system, for trying what a new user would do. It needs root.

can_make_root() {
	[ "$(id -u)" -eq 0 ] && unshare -mpf true 2>/dev/null && command -v mmdebstrap >/dev/null
}

# make_root DIRECTORY PACKAGES: apt and PACKAGES, from this machine's own Debian sources.
make_root() {
	# shellcheck disable=SC2016 # apt fills these in
	apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) $(COMPONENT)' \
		'Origin: Debian' 'Created-By: Packages' | sort -u |
		mmdebstrap --quiet --mode=root --variant=apt --include="$2" bookworm "$1" -
}

# in_root DIRECTORY COMMAND...: its mounts and processes end with it.
in_root() {
	# shellcheck disable=SC2016
	unshare -mpf sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
		mount -t sysfs -o ro sysfs "$0/sys"
		exec chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin \
			DEBIAN_FRONTEND=noninteractive FNCOST_VM_ACCEL=tcg "$@"' "$@"
}
