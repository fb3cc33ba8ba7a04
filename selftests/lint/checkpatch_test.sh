#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
. selftests/lint/lint.sh

# The module is built outside the kernel's tree, for several releases.
KERNEL_IGNORE=LINUX_VERSION_CODE,CONSTANT_COMPARISON
# Advice to use what only the kernel has, or to keep its log messages on one line.
USER_IGNORE=STRCPY,STRNCPY,PREFER_DEFINED_ATTRIBUTE_MACRO,PREFER_FALLTHROUGH,SSCANF_TO_KSTRTO
# A list of long options that several commands share cannot have parentheses.
USER_IGNORE+=,COMPLEX_MACRO
USER_IGNORE+=,VOLATILE,SPLIT_STRING,EMBEDDED_FUNCTION_NAME,NAKED_SSCANF
# Libraries' types, whose pointers would be taken for multiplications.
TYPEDEFS=('FILE\b' 'DIR\b' 'sqlite3(?:_stmt|_file|_int64)?\b' 'lapack_int\b' 'FTS(?:ENT)?\b')

# checkpatch IGNORE COMMAND...: checks the files that COMMAND lists.
checkpatch() {
	local copies

	# It would not see a declaration in one that has the cleanup attribute, so it gets copies.
	copies=$(mktemp -d -p "$tmp") && "${@:2}" | xargs -r cp --parents -t "$copies" && cd "$copies" &&
		find . -type f -exec sed -i -E '/^#/!s/ OWNED_(TEXT|LIST)//g' {} + &&
		find . -type f -printf '%P\n' | xargs -r "$SCRIPTS/scripts/checkpatch.pl" --no-tree --terse \
		--no-summary --show-types --max-line-length=100 --typedefsfile "$tmp/typedefs" \
		--ignore "$1" --file
}

selftests/vm/fetch scripts || exit
printf '%s\n' "${TYPEDEFS[@]}" >"$tmp/typedefs"
printf '// SPDX-License-Identifier: GPL-2.0\nint f(void) { if(1) return 0; }\n' >"$tmp/bad.c"
ktap_run finds_a_planted_fault finds SPACING checkpatch "$USER_IGNORE" echo "$tmp/bad.c"
ktap_run kernel_side checkpatch "$KERNEL_IGNORE" kernel_files
ktap_run user_side checkpatch "$USER_IGNORE" user_files
ktap_done
