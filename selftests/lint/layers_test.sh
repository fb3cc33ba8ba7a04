#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Data flows one way: kmod -> collect -> recording -> analysis -> render.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/lint/lint.sh

# A directory, and the others whose headers it may include. Only cli and daemon join the stages.
LAYERS='
kmod:		uapi
util:
math:		util
recording:	util
collect:	util math recording uapi
analysis:	util math recording
render:		util recording analysis
daemon:		util math recording analysis render collect
cli:		util math recording analysis render collect daemon
'
IO='f?open|fdopen|opendir|read|write|pread|fread|fwrite|fgets|getline|f?printf|f?puts|getenv|system'

includes() {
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
	END { exit bad > 0 }' user/*/*.[ch] kmod/*.[ch]
}

no_io() {
	grep -nE "(^|[^._>[:alnum:]])($IO|(recording|counters)_load|elf_file_open)\([^)]" \
		user/{analysis,math}/*.c
	[ $? -eq 1 ]
}

planted() (
	cd "$tmp" && "$@"
)

mkdir -p "$tmp"/{user/{analysis,math},kmod}
printf '#include "render/text.h"\n\tputs("a");\n' >"$tmp/user/analysis/a.c"
touch "$tmp/user/math/a.c" "$tmp/kmod/a.c"

ktap_run finds_a_planted_include finds 'analysis may not include render' planted includes
ktap_run finds_planted_io finds puts planted no_io
ktap_run includes
ktap_run analysis_does_no_io no_io
ktap_done
