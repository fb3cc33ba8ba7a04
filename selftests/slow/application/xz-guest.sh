#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Records xz over the files in inputs/: as built, again, and with the delay. Leaves out/*.fnc.
set -e

cp xz.good xz
fncost record -o out/base.fnc -f './xz:*' --survey-runs 30 \
	--param "file=$(echo inputs/* | tr ' ' ,)" --param level=1,6 -- \
	./xz -c '--lzma2=preset={level},dict=64KiB' '{file}'
fncost record -o out/again.fnc --like out/base.fnc
cp xz.slow xz
fncost record -o out/slow.fnc --like out/base.fnc
