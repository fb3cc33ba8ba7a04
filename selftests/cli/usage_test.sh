#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Help, man pages and completion.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh
. user/cli/completion.bash

fncost=${FNCOST:-user/fncost}
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT

commands() {
	"$fncost" --help | awk '/^  [a-z]/ { print $1 }'
}

every_command_has_an_example() {
	local command

	[ "$(commands | wc -l)" -gt 10 ] || return
	for command in $(commands); do
		"$fncost" "$command" --help | sed -nE '/^Examples?:/,$p' | grep -q "fncost $command" ||
			{ echo "none for $command"; return 1; }
	done
}

all_options() {
	local action

	completions "$1" --
	for action in $(completions "$1" ''); do
		completions "$1" "$action" --
	done
}

# Whatever the help shows can be completed, and the other way round.
help_and_completion_agree() {
	local command

	for command in $(commands); do
		diff <(all_options "$command" | tr ' ' '\n' | grep -vx -- --help | sort -u) \
			<("$fncost" help "$command" | sed -nE 's/^  (-., |    )(--[a-z-]+).*/\2/p' | sort -u) ||
			return
	done
}

man_pages_have_every_option() {
	local command option

	Documentation/man/generate "$fncost" /usr "$dir" || return
	for command in $(commands); do
		grep -qF "fncost\\-$command (1)" "$dir/fncost.1" || return
		for option in $(all_options "$command"); do
			[ "$option" = --help ] ||
				grep -F '\fB' "$dir/fncost-$command.1" | grep -qF -- "${option//-/\\-}" ||
				{ echo "fncost-$command.1 lacks $option"; return 1; }
		done
	done
}

spares_its_input() {
	printf '%s\n' time,vfs_read 1,100 2,200 | tee "$dir/kept.csv" >"$dir/runs.csv"
	expect 128 'is an input' "$fncost" compare "$dir/kept.csv" "$dir/runs.csv" -o "$dir/./runs.csv" &&
		cmp "$dir/kept.csv" "$dir/runs.csv"
}

completions() {
	COMP_WORDS=(fncost "$@")
	COMP_CWORD=$#
	_fncost "$fncost"
	echo "${COMPREPLY[*]}"
}

ktap_run version expect 0 '^fncost [0-9]+\.[0-9]+\.[0-9]+$' "$fncost" --version
ktap_run help_for_a_command expect 0 '^Usage: fncost record' "$fncost" help record
ktap_run typo expect 2 'did you mean compare\?' "$fncost" comapre a b
ktap_run mistyped_option expect 128 'did you mean --threshold\?' "$fncost" compare --treshold=3 a b
ktap_run abbreviated_option expect 128 'threshold takes a number' "$fncost" compare --thr=x a b
ktap_run ambiguous_option expect 2 'ambiguous.* --survey-windows or --survey-interval' \
	"$fncost" daemon --check --survey 5
ktap_run flag_with_a_value expect 2 'json takes no value' "$fncost" report --json=yes
ktap_run missing_value expect 2 ' -o needs a value' "$fncost" report -o
ktap_run option_of_another_action expect 2 'unknown option --runs' "$fncost" sched report --runs 2
ktap_run no_action expect 2 'followed by record, live, report or diff' "$fncost" sched
ktap_run compare_spares_its_input spares_its_input
ktap_run input_as_in_perf expect 0 vfs_read "$fncost" report -i "$dir/runs.csv"
ktap_run dash_is_standard_output expect 0 vfs_read "$fncost" report "$dir/runs.csv" -o -
printf '%s\n' 'version 15' 'timestamp 9' 'cpu0 0 0 9 3 5 2 900 90 6' >"$dir/schedstat"
ktap_run sched_stats_as_in_perf expect 0 'schedstat version 15' "$fncost" sched stats report "$dir/schedstat"
ktap_run schedstat_is_for_sched expect 2 "'fncost sched report'" "$fncost" report "$dir/schedstat"
ktap_run no_near_command expect 2 "see 'fncost --help'" "$fncost" frobnicate
ktap_run errors_stay_text expect 2 '^fncost: .*a\\x1b\[2J' "$fncost" report $'a\e[2J'
ktap_run every_command_has_an_example
ktap_run help_and_completion_agree
ktap_run man_pages_have_every_option
ktap_run completes_a_command expect 0 '^record report$' completions re
ktap_run completes_an_option expect 0 '^--threshold$' completions compare a --thr
ktap_run completes_an_action expect 0 '^record report$' completions sched re
ktap_run completes_its_option expect 0 '^--wakeups$' completions sched live --w
ktap_done
