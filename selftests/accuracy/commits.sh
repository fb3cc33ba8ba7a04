# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The experiment "commits" of ./run: real regressions, in a small kernel that is built for it.
. selftests/vm/kernels.sh

SMALL=$CACHE/small

list_commits() {
	sed '/^#/d; s/ | /|/g' selftests/accuracy/commits.list
}

small_make() {
	make -s -j"$(nproc)" -C "$SMALL/source" O="$SMALL/build" KBUILD_BUILD_USER=fncost \
		KBUILD_BUILD_HOST=small "$@"
}

# configure_small TICK: its source is links to the cache's files, which sed -i leaves as they are.
configure_small() {
	[ ! -e "$SMALL/build/.config" ] || return 0
	selftests/vm/fetch source && mkdir -p "$SMALL/build" && rm -rf "$SMALL/source" &&
		cp -al "$SOURCE" "$SMALL/source" || return
	{
		sed '/^# The checks/,$d' "$DEBUG_CONFIG" |
			grep -vE 'LOCALVERSION|PREEMPT|HZ_100|BPF|SUSPEND|PM_DEBUG|NUMA|RANDOMIZE_BASE'
		sed "s/^CONFIG_HZ_250=y/$1/" selftests/accuracy/small.config
	} >"$SMALL/wanted.config"
	small_make KCONFIG_ALLCONFIG="$SMALL/wanted.config" allnoconfig
}

# build_small NAME: the kernel as its source now stands, for vm/run; and its vmlinux as NAME.
build_small() {
	local release

	small_make vmlinux modules && release=$(<"$SMALL/build/include/config/kernel.release") &&
		mkdir -p "$SMALL/lib/modules/$release" &&
		cp "$SMALL"/build/modules.{order,builtin,builtin.modinfo} "$SMALL/lib/modules/$release" &&
		/usr/sbin/depmod -b "$SMALL" "$release" && echo "$release" >"$SMALL/release" &&
		cp "$SMALL/build/vmlinux" "$OUT/$1.vmlinux" &&
		objcopy --strip-debug "$SMALL/build/vmlinux" "$SMALL/vmlinux"
}

restore_sources() {
	local file

	while read -r file; do
		cmp -s "$SOURCE/$file" "$SMALL/source/$file" ||
			cp --remove-destination "$SOURCE/$file" "$SMALL/source/$file"
	done < <(list_commits | cut -d'|' -f4)
}

is_kept() {
	[ -n "${KEEP:-}" ] && [ -e "$OUT/$1.fnc" ]
}

record_base() {
	local -a workloads

	mapfile -t workloads < <(list_commits | cut -d'|' -f1)
	is_kept "${workloads[-1]}-base" || { restore_sources && build_small base; } || return
	guest "${workloads[-1]}-base" "${SMALL_GUEST[@]}" -- ./commits-guest.sh base "${workloads[@]}"
}

# record_slow WORKLOAD FILE SCRIPT
record_slow() {
	! is_kept "$1-slow" || return 0
	restore_sources && sed -i "$3" "$SMALL/source/$2" &&
		! cmp -s "$SOURCE/$2" "$SMALL/source/$2" && build_small "$1" &&
		guest "$1-slow" "${SMALL_GUEST[@]}" --copy "$OUT/$1-base.fnc" -- ./commits-guest.sh slow "$1"
}

# The function whose own time rose most in a flat profile, as "perf diff -c wdiff" has it.
perf_answer() {
	awk '$3 !~ /idle|safe_halt/ { rise[$3] += FILENAME ~ /slow/ ? $1 : -$1 }
	END { for (name in rise) print rise[name], name }' "$OUT/$1"-{base,slow}.flat |
		sort -gr | awk 'NR == 1 { print $2 }'
}

seconds() {
	awk '{ sum += $2 - $1 } END { printf "%.1f", sum }' "$OUT/$1"-{base,slow}."$2-time"
}

# is_among FUNCTION FUNCTIONS
is_among() {
	[[ " $2 " == *" ${1%%.*} "* ]]
}

commits() {
	local -a SMALL_GUEST=(--kernel "$SMALL" --with "$OUT/workloads" --with perf
		--copy selftests/accuracy/commits-guest.sh)
	local workload commit changed file script cause answer all=0 right=0 perf_right=0

	configure_small CONFIG_HZ_250=y && record_base || echo "# the small kernel could not be built"
	while IFS='|' read -r -u 3 workload commit changed file script; do
		all=$((all + 1))
		record_slow "$workload" "$file" "$script" || echo "# $commit could not be undone"
		compare "$workload-base" "$workload-slow" -k "$OUT/base.vmlinux" -k "$OUT/$workload.vmlinux"
		cause=$(jq -r '.causes[0].function' "$OUT/$workload-slow.json")
		answer=$(perf_answer "$workload")
		echo "#   $commit changed $changed. fncost: $cause, in $(seconds "$workload" fncost) s;" \
			"perf: $answer, in $(seconds "$workload" perf) s"
		! is_among "$cause" "$changed" || right=$((right + 1))
		! is_among "$answer" "$changed" || perf_right=$((perf_right + 1))
	done 3< <(list_commits)
	echo "# of $all commits, fncost named a changed function in $right, and perf in $perf_right"
	ktap_run seven_of_eight_commits_are_named test $((8 * right)) -ge $((7 * all))
}
