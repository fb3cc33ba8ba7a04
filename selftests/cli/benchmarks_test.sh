#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A lab's own file of benchmarks, and what record says of output that gives no score.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

fncost=$(realpath "${FNCOST:-user/fncost}")
manual=$PWD/Documentation/benchmarks.rst
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
cd "$tmp" || exit
sed -n '/^    benchmark loadgen$/,/^$/p' "$manual" >lab.rules
LINE='served 9000 requests at 1500.5 a second, p99 2.25 ms'

record() {
	rm -f "$1"
	"$fncost" record --no-module -r 1 --warmup 0 -o "$@" 2>&1 | tr -s ' \n' ' '
}

has_the_scores() {
	"$fncost" report --json "$1" | jq -en 'input | [.metrics[] | .name, .unit, .median] ==
		["requests_per_s", "requests/s", 1500.5, "requests", "requests", 9000, "latency_p99", "ms", 2.25]'
}

the_manuals_example_works() {
	record a.fnc --benchmarks lab.rules -- echo "$LINE" && has_the_scores a.fnc
}

a_recording_keeps_its_rules() {
	cp lab.rules gone.rules && record a.fnc --benchmarks gone.rules -- echo "$LINE" && rm gone.rules &&
		record b.fnc --like a.fnc && has_the_scores b.fnc
}

saved_on_windows() {
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' lab.rules; } >crlf.rules &&
		record a.fnc --benchmarks crlf.rules -- echo "$LINE" && has_the_scores a.fnc
}

two_files_add_up() {
	printf 'benchmark other\nline other {n}\nmetric n[higher] = {n}\n' >other.rules &&
		record a.fnc --benchmarks lab.rules --benchmarks other.rules -- echo "$LINE" && has_the_scores a.fnc
}

# A lab's own definition of Go is tried first, also on saved output.
compare_takes_the_file() {
	printf 'benchmark Go\nline BenchmarkA {} {ms} ns/op\nmetric time_per_op[ns score] = {ms} * 7\nresult\n' >go.rules
	printf 'BenchmarkA 1 100 ns/op\n%.0s' 1 2 3 >go.txt
	"$fncost" compare --json --benchmarks go.rules go.txt go.txt | jq -en 'input | .metrics[0].base == 700'
}

# refused PATTERN TEXT: as a file.
refused() {
	printf '%b' "$2" >bad.rules
	expect 2 "$1" "$fncost" record --no-module -o c.fnc --benchmarks bad.rules -- true
}

says() {
	record a.fnc "${@:2}" | grep -F -- "$1"
}

ktap_run the_manuals_example_works
ktap_run a_recording_keeps_its_rules
ktap_run saved_on_windows
ktap_run two_files_add_up
ktap_run compare_takes_the_file
ktap_run error_has_file_and_line refused "bad.rules: line 4: 'metrik'.*metric" \
	'# ours\n\nbenchmark a\nmetrik x = 1\n'
ktap_run utf16_is_named refused 'bad.rules: .*UTF-16' '\xff\xfeb\0e\0'
ktap_run empty_file refused "bad.rules: no line has 'benchmark NAME'" ''
ktap_run endless_file expect 2 'over 64 KiB' "$fncost" record -o c.fnc --benchmarks /dev/zero -- true
ktap_run missing_file expect 2 'cannot read nowhere' "$fncost" record -o c.fnc --benchmarks nowhere -- true
ktap_run rules_that_find_nothing says 'rules of --benchmarks found no score' --benchmarks lab.rules -- echo served
ktap_run cut_output says 'hackbench gives no score: its last line has no line end' -- \
	printf 'Each sender will pass 1\nTime: 1.2'
ktap_done
