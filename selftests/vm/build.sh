# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Builds the modules and programs for the selected kernel, under $root/build.

# Every directory with a Kbuild file of its own.
MODULE_DIRS=(kmod selftests/fixtures selftests/bench/module selftests/vm/module)

# Before 6.13 kbuild writes beside the sources, so give it a tree of links to them in $1.
link_module_sources() {
	local file dir

	mkdir -p "$1"
	find "$1" -xtype l -delete
	(cd "$root" || exit; find Kbuild uapi "${MODULE_DIRS[@]}" \
		\( -name Kbuild -o -name Makefile -o -name '*.[chS]' \) ! -name '*.mod.c' \
		! -name kernel_features.h 2>/dev/null || true) |
	while read -r file; do
		[ ! -L "$1/src/$file" ] || continue
		mkdir -p "$1/src/$(dirname "$file")"
		ln -s "$root/$file" "$1/src/$file"
	done
	for dir in "" "${MODULE_DIRS[@]:1}"; do
		[ ! -e "$root/$dir/Kbuild" ] || echo "obj-m += src/${dir:+$dir/}"
	done >"$1/Kbuild"
}

# Runs kbuild in the linked tree $1, with any further arguments. A kernel may bring its compiler.
kbuild() {
	local compiler=${clang:+clang}

	[[ $origin != @(source|tree) ]] || compiler=${compiler:-gcc}
	# A kernel of gcc's expects to turn a module's calls of ftrace into nops itself.
	[ -z "$clang" ] || set -- "$@" CONFIG_HAVE_OBJTOOL_NOP_MCOUNT=
	PATH=$kernel_dir/usr/bin:$PATH make -s -j"$(nproc)" -C "$kernel_dir/build${clang:+-clang}" \
		M="$1" ARCH="$kbuild_arch" CROSS_COMPILE="$triplet-" CONFIG_DEBUG_INFO_BTF_MODULES= \
		${compiler:+CC=$compiler} ${WERROR:+KCFLAGS=-Werror} "${@:2}" modules
}

# kbuild takes seconds to find that it has nothing to do, so ask it only after a change.
build_modules() {
	local state

	modules_dir=$root/build/linux-$kernel${clang:+-clang}
	link_module_sources "$modules_dir"
	state=$(cat "$kernel_dir/release"
		echo "$kernel_dir ${WERROR:-}"
		find "$modules_dir" -type l -print0 | sort -z | xargs -0r cksum)
	[ "$state" != "$(cat "$modules_dir/built" 2>/dev/null)" ] || return 0
	rm -f "$modules_dir/built"
	find "$modules_dir" -name '*.ko' -delete
	kbuild "$modules_dir" || return
	echo "$state" >"$modules_dir/built"
}

build_programs() {
	local -a cross=()

	programs_dir=$root/build/$arch
	[ -z "$sysroot" ] || cross=(
		CC="$triplet-gcc --sysroot=$sysroot" AR="$triplet-ar"
		CPPFLAGS="-idirafter $sysroot/usr/include -idirafter $sysroot/usr/include/$triplet"
		LDFLAGS="-L$sysroot/usr/lib/$triplet -Wl,-rpath-link=$sysroot/usr/lib/$triplet:$sysroot/lib/$triplet"
		PKG_CONFIG_SYSROOT_DIR="$sysroot" PKG_CONFIG_LIBDIR="$sysroot/usr/lib/$triplet/pkgconfig")
	env "${cross[@]}" make -s -j"$(nproc)" -C "$root/selftests" O="$programs_dir" guest
}
