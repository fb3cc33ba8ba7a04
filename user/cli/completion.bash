# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Commands and options come from --help, so that they cannot fall behind.

_fncost() {
	local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} words='' i

	for ((i = 2; i < COMP_CWORD; i++)); do
		[ "${COMP_WORDS[i]}" = -- ] || continue
		if declare -F _command_offset >/dev/null; then
			_command_offset $((i + 1))
		elif [ $((i + 1)) -eq "$COMP_CWORD" ]; then
			mapfile -t COMPREPLY < <(compgen -c -- "$word")
		fi
		return
	done

	if [ "$COMP_CWORD" -eq 1 ] || [ "$command" = help ]; then
		words="--help --version $("$1" --help | awk '/^  [a-z]/ { print $1 }')"
	elif [[ $word == -* ]]; then
		words="--help $("$1" "$command" --help 2>/dev/null |
			sed -nE 's/^ +(-., )?(--[a-z][a-z0-9-]*).*/\2/p')"
	elif [ "$COMP_CWORD" -eq 2 ]; then
		words=$("$1" "$command" --help 2>/dev/null |
			sed -nE 's/^(Usage:|      ) fncost [a-z]+ ([a-z]+).*/\2/p')
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word" | sort -u)
}

complete -o default -F _fncost fncost
