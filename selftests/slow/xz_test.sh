#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Models Debian's xz over varied inputs with no list of functions, and finds a delay planted in it.
# The recordings stay in build/xz/out, and KEEP=1 judges them again.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh
. selftests/vm/kernels.sh

PLANTED=length_update_prices
PLANTED_IN=src/liblzma/lzma/lzma_encoder.c
# About 5% of a run: the verdict's threshold is 2%.
TURNS=12000
dir=$PWD/build/xz
built=$CACHE/xz-$PLANTED-$TURNS

# With the machine's mirrors, and package lists of our own.
download_source() {
	local -a apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null
		-o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")

	mkdir -p lists/partial
	# shellcheck disable=SC2016 # for apt to expand
	apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' \
		'Created-By: Packages' | grep ' bookworm main$' | sort -u >sources.list
	"${apt[@]}" update && "${apt[@]}" source --download-only xz-utils
}

build_xz() (
	[ ! -e "$built/xz.slow" ] || return 0
	rm -rf "$built" && mkdir -p "$built/source" && cd "$built" && download_source &&
	tar -xf xz-utils_*.orig.tar.xz -C source --strip-components=1 && cd source &&
	./configure -q --enable-silent-rules --disable-shared --disable-nls --disable-doc --disable-scripts \
		--disable-dependency-tracking CFLAGS='-O2 -w' &&
	make -s -C src/liblzma && make -s -C src/xz && cp src/xz/xz ../xz.good &&
	sed -i "/^$PLANTED(/,/^{/ s/^{/{ for (volatile int i = 0; i < $TURNS; i++);/" "$PLANTED_IN" &&
	make -s -C src/liblzma && rm src/xz/xz && make -s -C src/xz && cp src/xz/xz ../xz.slow
)

# Prose, C, a shell script, machine code and compressed data, in three sizes each.
cut_inputs() {
	local file kind=0 size

	mkdir -p "$dir/inputs"
	for file in "$built"/source/{NEWS,src/xz/message.c,configure,src/xz/xz} \
		"$built"/xz-utils_*.orig.tar.xz; do
		kind=$((kind + 1))
		for size in 1500 5000 11000; do
			tail -c +20000 "$file" | head -c $((size + 400 * kind)) >"$dir/inputs/$kind-$size"
		done
	done
}

record_in_a_guest() {
	[ -z "${KEEP:-}" ] || return 0
	rm -rf "$dir" && build_xz && cut_inputs &&
	selftests/vm/run --icount --timeout 3000 --out "$dir/out" --copy "$dir/inputs" \
		--copy "$built/xz.good" --copy "$built/xz.slow" \
		--copy selftests/slow/application/xz-guest.sh -- ./xz-guest.sh
}

# holds NAME FILTER
holds() {
	jq -en "input | $2" "$dir/$1.json" || { head -c 3000 "$dir/$1.json"; return 1; }
}

held_out_r2_is_high() {
	"$FNCOST" model --json -o "$dir/model.json" "$dir/out/base.fnc" && holds model '.r2 >= 0.95'
}

# By the clock: each run against the bare run of the same input.
overhead_is_cut() {
	python3 - "$dir/out/base.fnc" >"$dir/overhead.json" <<-'EOF' &&
	import json, sqlite3, sys
	runs = sqlite3.connect(sys.argv[1]).execute("""SELECT phase, time_s, (SELECT group_concat(value)
	    FROM run_params WHERE run = id) FROM runs""").fetchall()
	bare = {params: time for phase, time, params in runs if phase == "bare"}
	def added(wanted):
	    pairs = [(time, bare[params]) for phase, time, params in runs
	             if phase == wanted and params in bare]
	    return 100 * (sum(p[0] for p in pairs) / sum(p[1] for p in pairs) - 1)
	print(json.dumps({"survey_pct": added("survey"), "model_pct": added("model")}))
	EOF
	holds overhead '.model_pct < 0.2 * .survey_pct'
}

compare_with() {
	"$FNCOST" compare --json -o "$dir/$1.json" "$dir/out/base.fnc" "$dir/out/$1.fnc"
}

same_build_is_unchanged() {
	compare_with again
	holds again '.verdict == "unchanged" and .causes == []'
}

delay_is_blamed() {
	compare_with slow
	holds slow ".verdict == \"regression\" and (.causes[0].function | startswith(\"$PLANTED\"))"
}

ktap_run record_in_a_guest
ktap_run held_out_r2_is_high
ktap_run overhead_is_cut
ktap_run same_build_is_unchanged
ktap_run delay_is_blamed
jq -r '"# held-out R2 \(.r2) from \(.functions | length) functions"' "$dir/model.json"
jq -r '"# overhead: \(.survey_pct)% in the survey, \(.model_pct)% in the model"' "$dir/overhead.json"
jq -r '"# planted: \(.change_pct)%, blamed on \([.causes[].function])"' "$dir/slow.json"
ktap_done
