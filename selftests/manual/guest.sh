#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Runs each script in manual/blocks/*/, and leaves its output and status in out/.
# A block starts in a new directory, with the files and workloads that the manual names.
set -u
top=$PWD
export PATH="$top/manual/bin:$PATH" TERM=xterm TERMINFO="$top/manual/terminfo" COST=20000

modprobe -a fncost_fixture ext4 || exit
mkdir -p /dev/pts /sys/fs/cgroup/system.slice/nginx.service /var/lib/fncost manual/files/out
mount -t devpts devpts /dev/pts

cd manual/files || exit
fncost record -o base.fnc -r 8 -f fixture_leaf -- hackbench &&
	COST=30000 fncost record -o new.fnc --like base.fnc || exit
cp base.fnc good.fnc
cp new.fnc bad.fnc

for block in "$top"/manual/blocks/*; do
	mkdir /tmp/block && cp -r "$top"/manual/files/* /tmp/block && cd /tmp/block || exit
	for script in "$block"/*; do
		result=$top/out/${script##*/}
		cp "$script" example.sh
		sh example.sh >"$result.out" 2>"$result.err"
		echo $? >"$result.status"
	done
	cd / && rm -r /tmp/block
done
