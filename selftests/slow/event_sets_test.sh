#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# unit/event_sets_test.c on Arm's and POWER's tables, with libpfm4 built here to hold them.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# With the machine's mirror, and state of our own.
fetch_source() {
	local mirror options=(-qq -o "Dir::State=$tmp" -o "Dir::Cache=$tmp"
		-o "Dir::Etc::SourceList=$tmp/sources.list" -o Dir::Etc::SourceParts=/dev/null
		-o "APT::Sandbox::User=$(id -un)")

	# shellcheck disable=SC2016
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' |
		sed -n 1p)
	echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]" \
		"${mirror:-http://deb.debian.org/debian} bookworm main" >"$tmp/sources.list"
	mkdir -p "$tmp/lists/partial" && cd "$tmp" && apt-get "${options[@]}" update &&
	apt-get "${options[@]}" source --download-only libpfm4
}

# with_tables ARCH MODELS: that many models are checked.
with_tables() {
	mkdir "$tmp/$1" && tar -xf "$tmp"/libpfm4_*.orig.tar.gz -C "$tmp/$1" --strip-components=1 &&
	make -s -C "$tmp/$1/lib" ARCH="$1" OPTIM=-O0 DBG= &&
	LD_LIBRARY_PATH=$tmp/$1/lib expect 0 '^ok 1 [a-z_]*$' "$tmp/test" >"$tmp/log"
	set -- $? "$2"
	cat "$tmp/log"
	[ "$1" -eq 0 ] && [ "$(grep -c '^# checked' "$tmp/log")" -eq "$2" ]
}

ktap_run fetch_source
ktap_run build_test cc -D_GNU_SOURCE -Iuser -I. -o "$tmp/test" selftests/unit/event_sets_test.c \
	build/user/libfncost.a -lpfm -ljansson -lnettle -lunistring -lz -lm
ktap_run arm with_tables aarch64 4
ktap_run power with_tables powerpc 3
ktap_done
