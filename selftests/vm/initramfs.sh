# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Fills the directory $stage with a guest's files.

# The reference BLAS and LAPACK come first: they are small, and start no threads.
find_library() {
	local dir

	for dir in "usr/lib/$triplet"/{blas,lapack,.} "lib/$triplet" usr/lib; do
		[ ! -e "$sysroot/$dir/$1" ] || { echo "$sysroot/$dir/$1"; return; }
	done
	return 1
}

# Adds the loader and the libraries that the ELF files given need.
stage_libraries() {
	local -a added=()
	local name path

	for name in $(LC_ALL=C readelf -ldW "$@" 2>/dev/null | sed -n \
		's/.*(NEEDED).*\[\(.*\)\]/\1/p; s/.*interpreter: .*\/\(.*\)\]/\1/p' | sort -u); do
		[ ! -e "$stage/lib/$name" ] || continue
		path=$(find_library "$name") || die "cannot find $name for $arch"
		ln -s "$path" "$stage/lib/$name"
		added+=("$path")
	done
	[ ${#added[@]} -eq 0 ] || stage_libraries "${added[@]}"
}

stage_program() {
	local path

	if [[ $1 == */* ]]; then
		path=$(realpath -e "$1")
	else
		path=$(PATH=${sysroot:+$sysroot/usr/bin:$sysroot/usr/sbin:$sysroot/bin}
			[ -n "$PATH" ] || PATH=$host_path
			type -P "$1")
	fi || die "cannot find the program $1 for $arch"
	ln -sf "$path" "$stage/bin/${1##*/}"
}

# Adds modules of the kernel's package, with what they depend on.
stage_stock_modules() {
	local paths path name

	paths=$(modprobe -C /dev/null -d "$kernel_dir" -S "$release" -a --show-depends "$@") ||
		die "kernel $kernel lacks one of these modules: $*"
	while read -r path; do
		name=${path##*/}
		xz -dcf "$path" >"$stage/lib/modules/$release/${name%.xz}"
	done < <(awk '$1 == "insmod" && !seen[$2]++ { print $2 }' <<<"$paths")
}

stage_base() {
	release=$(<"$kernel_dir/release")
	mkdir -p "$stage"/{bin/lib,etc,"lib/modules/$release",work/out}
	ln -s "$here/init" "$stage/init"
	stage_program busybox
	stage_program hackbench
	stage_stock_modules "$virtio_bus" virtio_console
}

# Copies, since another run may rebuild the originals before this one boots.
stage_modules() {
	local ko

	while read -r ko; do
		"$triplet-objcopy" --strip-debug "$ko" "$stage/lib/modules/$release/${ko##*/}"
	done < <(find "$modules_dir" -name '*.ko')
}

stage_programs() {
	local file

	for file in "$programs_dir"/bin/*; do
		"$triplet-objcopy" --strip-debug "$file" "$stage/bin/${file##*/}"
	done
	for file in "$root"/selftests/kernel/{,lib/}*.sh; do
		[ ! -e "$file" ] || install "$file" "$stage/bin/${file#"$root"/selftests/kernel/}"
	done
}

# Writes the archive to $1.
pack_initramfs() {
	stage_libraries "$stage"/bin/*
	cp "$kernel_dir/lib/modules/$release"/modules.{order,builtin,builtin.modinfo} \
		"$stage/lib/modules/$release"
	depmod -b "$stage" "$release"
	rm "$stage/lib/modules/$release"/modules.{order,builtin.modinfo,*.bin}
	(cd "$stage" && find . | sort | cpio --quiet -o -L -H newc -R 0:0) >"$1"
}
