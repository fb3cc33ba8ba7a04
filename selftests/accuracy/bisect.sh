# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The experiment "bisect" of ./run: two histories of 64 commits on Debian's source, each with a
# known first slow commit. The first kernel is built whole, and the others from its objects.

HISTORY=$CACHE/history
# The other commits edit these in turn. Some have the code that is blamed.
BYSTANDERS=(fs/read_write.c kernel/sys.c fs/open.c ipc/msg.c mm/mlock.c fs/stat.c fs/notify/fsnotify.c)

history() {
	git -C "$HISTORY" -c user.name=fncost -c user.email= -c core.compression=0 -c gc.auto=0 "$@"
}

# commit_edit SUBJECT FILE SCRIPT. sed -i leaves the cache's own file, of which this is a link.
commit_edit() {
	sed -i "$3" "$HISTORY/$2" && history commit -q -m "$1" "$2"
}

# commit_comments NUMBER...
commit_comments() {
	local number

	for number; do
		commit_edit "Add comment $number" "${BYSTANDERS[number % ${#BYSTANDERS[@]}]}" \
			"\$a /* Comment $number. */" || return
	done
}

make_straight() {
	local file script

	IFS='|' read -r _ _ _ file script < <(list_commits | grep '^write|')
	history checkout -q -b straight start && commit_comments {1..40} &&
		commit_edit "Tell the parent of every write" "$file" "$script" && history tag slow-straight &&
		commit_comments {42..64}
}

# The slow commit is on a side branch, and flips a default. The middle of the range does not build.
make_merged() {
	history checkout -q -b side start &&
		for number in {1..19}; do
			commit_edit "Add note $number" kernel/reboot.c "\$a /* Note $number. */" || return
			[ "$number" != 12 ] || {
				commit_edit "Clear freed memory" mm/mm_init.c \
					's/IS_ENABLED(CONFIG_INIT_ON_FREE_DEFAULT_ON)/true/' && history tag slow-merged
			} || return
		done &&
		history checkout -q -b merged start && commit_comments {1..20} &&
		history merge -q -m "Merge the notes' first half" side~10 &&
		commit_edit "Break the build" kernel/sys.c '1i #error broken' &&
		commit_edit "Mend the build" kernel/sys.c 1d && commit_comments {24..35} &&
		history merge -q -m "Merge the notes' second half" side && commit_comments {37..44}
}

make_history() {
	[ ! -e "$HISTORY/.git/refs/tags/made" ] || return 0
	selftests/vm/fetch source && rm -rf "$HISTORY" && cp -al "$SOURCE" "$HISTORY" &&
		history init -q && history add --all --force && history commit -q -m "Import Linux" &&
		history tag start && make_straight && make_merged && history tag made
}

# Git does not count a file that was only looked at, but a user's backup would.
state_of_history() {
	find "$HISTORY" -printf '%p %s %T@\n' | sort | cksum
}

# lab NAME ARGUMENT...: leaves the report as NAME.json, and the progress as NAME.log.
lab() {
	[[ -n ${KEEP:-} && -s $OUT/$1.json ]] ||
		selftests/vm/slot user/fncost "$2" --source "$HISTORY" --accel icount --json "${@:3}" \
			>"$OUT/$1.json" 2>"$OUT/$1.log"
	jq -r --arg name "$1" '"# \($name): \(.verdict), \(.change_pct * 10 | round / 10)%, " +
		"in \(.boots) boots; first cause: \(.causes[0].function)"' "$OUT/$1.json"
}

# bisects BRANCH MAX_BUILDS. A kernel that the cache had counts too.
bisects() {
	local kernels

	kernels=$(grep -oE '^(Building|Boot [0-9]+: [^,]+,) [0-9a-f]{12}' "$OUT/$1.log" | grep -o '[0-9a-f]*$' |
		sort -u | wc -l)
	echo "$kernels kernels"
	holds "$1" ".commit == \"$(history rev-parse "slow-$1")\"" && [ "$kernels" -le "$2" ]
}

bisect() {
	local before

	make_history || echo "# the history could not be made"
	before=$(state_of_history)
	lab straight bisect --good start --bad straight -- "$PWD/$OUT/workloads" write
	ktap_run a_touched_function_takes_five_builds bisects straight 5
	ktap_run its_commit_is_the_first_cause holds straight \
		'.change_pct < 10 and .causes[0].function == "vfs_write" and .causes[0].commits == [.commit]'
	lab merged bisect --good start --bad merged -- "$PWD/$OUT/workloads" close
	ktap_run an_untouched_function_takes_ten bisects merged 10
	ktap_run its_cause_is_named holds merged '.causes[0].function == "kmem_cache_free"'
	lab itself ab start start -- "$PWD/$OUT/workloads" write
	ktap_run a_kernel_is_like_itself holds itself '.verdict == "unchanged" and .boots <= 4'
	ktap_run the_tree_is_as_it_was test "$(state_of_history)" = "$before"
}
