# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The tool lists its own commands and options, from the tables that it parses by.

_fncost() {
	local word=${COMP_WORDS[COMP_CWORD]} typed=("${COMP_WORDS[@]:1:COMP_CWORD-1}") words i

	for ((i = 2; i < COMP_CWORD; i++)); do
		[ "${COMP_WORDS[i]}" = -- ] || continue
		if declare -F _command_offset >/dev/null; then
			_command_offset $((i + 1))
		elif [ $((i + 1)) -eq "$COMP_CWORD" ]; then
			mapfile -t COMPREPLY < <(compgen -c -- "$word")
		fi
		return
	done

	[ "${typed[0]:-}" != help ] || typed=()
	words=$("$1" help --words "${typed[@]}")
	# Offer options only after a dash, so that file names are completed otherwise.
	[[ $word == -* ]] || words=$(grep -v '^-' <<<"$words")
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word" | sort)
}

complete -o default -F _fncost fncost
