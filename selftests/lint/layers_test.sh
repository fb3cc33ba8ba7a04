#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Data flows one way: collect, import -> recording -> analysis -> render.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/lint/lint.sh

# A directory, and the others whose headers it may include. Only measure, daemon and cli join the stages.
LAYERS='
kmod:		uapi
util:
math:		util
recording:	util
import:		util recording
binary:		util recording import
collect:	util math recording import binary uapi
measure:	util math recording import binary analysis collect uapi
analysis:	util math recording binary
render:		util recording import analysis
daemon:		util math recording analysis render collect measure
lab:		util recording import binary analysis collect
cli:		util math recording import binary analysis render collect measure daemon lab
'
MAX_SOURCES=30
IO='f?open|fdopen|opendir|read|write|pread|fread|fwrite|fgets|getline|f?printf|f?puts|getenv|system'

sources() {
	find "$@" -name '*.[ch]' | sort
}

includes() {
	local -a files

	mapfile -t files < <(sources user kmod)
	awk -v layers="$LAYERS" '
	BEGIN {
		for (n = split(layers, lines, "\n"); n; n--) {
			for (i = split(lines[n], words, /[:\t ]+/); i; i--)
				allowed[words[1], words[i]] = known[words[1]] = 1
		}
	}
	FNR == 1 {
		layer = FILENAME
		sub(/^user\//, "", layer)
		sub(/\/.*/, "", layer)
		if (!(layer in known))
			bad += complain("its directory has no place in LAYERS")
	}
	/^#[ \t]*include[ \t]*".*\// {
		split($0, parts, "\"")
		sub(/^(\.\.\/)*(user\/)?/, "", parts[2])
		sub(/\/.*/, "", parts[2])
		if (!((layer, parts[2]) in allowed))
			bad += complain(layer " may not include " parts[2])
	}
	function complain(text) {
		print FILENAME ":" FNR ": " text
		return 1
	}
	END { exit bad > 0 }' "${files[@]}"
}

# What a folder's api.h leaves out is its own.
folders_are_entered_by_api() {
	sources user | xargs grep -Hno '^#include ".*/.*"' | grep -vE \
		-e '^user/(.*)/[^/]*:[0-9]+:#include "\1/[^/]*"$' -e '(/api|uapi/fncost)\.h"$'
	[ $? -eq 1 ]
}

# tsort fails if the folders, subfolders too, include each other in a circle.
no_circle() {
	sources user | xargs grep -Ho '^#include ".*/' |
		sed -E 's|^user/(.*)/[^/]*:#include "(.*)/|\1 \2|' | sort -u | tsort >/dev/null
}

# calls_go_one_way OBJECT...: no two of them need each other's symbols, however indirectly.
calls_go_one_way() {
	nm -APg "$@" >"$tmp/symbols" || return
	awk '$3 == "U" { needs[$1, $2]; next } { home[$2] = $1 }
	END {
		for (pair in needs) {
			split(pair, part, SUBSEP)
			if (part[2] in home)
				print part[1], home[part[2]]
		}
	}' "$tmp/symbols" | tsort >/dev/null
}

# files_call_one_way DIRECTORY OBJECTS: in the objects that the guests use.
files_call_one_way() {
	selftests/vm/run --kernel 6.12 --build-only || return
	# shellcheck disable=SC2046 # a list of files; which a kernel needs depends on its features
	calls_go_one_way $(sources "$1" | sed -n "s|^\(.*\)\.c$|$2/\1.o|p" | xargs ls 2>/dev/null)
}

folders_are_small() {
	sources user | sed -n 's|/[^/]*\.c$||p' | sort | uniq -c |
		awk -v most="$MAX_SOURCES" '$1 > most { print $2 " has " $1 " sources"; bad = 1 } END { exit bad }'
}

no_io() {
	grep -rnE --include='*.c' \
		"(^|[^._>[:alnum:]])($IO|(recording|counters)_load|elf_file_open)\([^)]" user/{analysis,math}
	[ $? -eq 1 ]
}

planted() (
	cd "$tmp" && "$@"
)

mkdir -p "$tmp"/{user/{analysis/{a,b},math},kmod}
printf '#include "analysis/b/b.h"\n#include "render/doc/text.h"\n\tputs("a");\n' >"$tmp/user/analysis/a/a.c"
printf '#include "analysis/a/a.h"\n' >"$tmp/user/analysis/b/b.c"
for i in $(seq 0 "$MAX_SOURCES"); do
	touch "$tmp/user/math/$i.c"
done

for pair in 'one other' 'other one'; do
	printf 'void %s(void); void %s(void) { %s(); }' "${pair#* }" "${pair% *}" "${pair#* }" |
		cc -c -o "$tmp/${pair% *}.o" -x c -
done

ktap_run finds_planted_calls finds other.o calls_go_one_way "$tmp"/{one,other}.o
ktap_run finds_a_planted_include finds 'analysis may not include render' planted includes
ktap_run finds_an_inner_header finds analysis/b/b.h planted folders_are_entered_by_api
ktap_run finds_a_planted_circle finds analysis/b planted no_circle
ktap_run finds_a_large_folder finds 'user/math has' planted folders_are_small
ktap_run finds_planted_io finds puts planted no_io
ktap_run includes
ktap_run folders_are_entered_by_api
ktap_run no_circle
ktap_run no_circle_of_calls_in_kmod files_call_one_way kmod build/linux-6.12/src
ktap_run no_circle_of_calls_in_user files_call_one_way user "build/$(dpkg --print-architecture)"
ktap_run folders_are_small
ktap_run analysis_does_no_io no_io
ktap_done
