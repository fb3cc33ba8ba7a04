#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Profile runs with a planted change in entry code, of a made-up kernel that has debug information.
# shellcheck disable=SC2317 # the tests are called through ktap_run
. selftests/harness/ktap.sh

fncost=$(realpath "${FNCOST:-user/fncost}")
dir=$(mktemp -d) || exit 1
trap 'rm -rf "$dir"' EXIT
cat selftests/unit/recording-v1.sql selftests/fuzz/recording.sql | sqlite3 "$dir/blank.fnc"
cd "$dir" || exit 1
export HOME=$dir

mkdir -p tree/{init,entry}
echo 'void start_kernel(void) {} int main(void) {}' >tree/init/main.c
cat >tree/entry/common.c <<'END'
volatile int first, second;
static inline void switch_tables(void)
{
	second = 2;
}
void do_syscall(void)
{
	first = 1;
	switch_tables();
}
END
cc -O2 -g -fcf-protection=none -Wl,--build-id -o kernel "$dir"/tree/*/*.c || exit 1
build_id=$(readelf -n kernel | sed -n 's/.*Build ID: //p')

# plant FILE SAMPLES: each run has so many in the second store, which starts at byte 10.
plant() {
	cp blank.fnc "$1" && sqlite3 "$1" "
	UPDATE boots SET name = '$1';
	UPDATE runs SET cpu_s = probe_s + (1900 + $2) * 5e-5 WHERE phase = 'model';
	REPLACE INTO facts VALUES (0, 'kernel.build_id', '$build_id');
	CREATE TABLE frames (id INTEGER, parent INTEGER, name TEXT, offset INTEGER, PRIMARY KEY (id));
	CREATE TABLE stacks (run INTEGER, frame INTEGER, samples NUMERIC, weight NUMERIC,
		PRIMARY KEY (run, frame)) WITHOUT ROWID;
	INSERT INTO frames VALUES (0, NULL, 'cpu-clock', 0), (1, 0, '[user]', 0), (2, 0, '[entry]', 0),
		(3, 2, 'do_syscall', 0), (4, 2, 'do_syscall', 10);
	CREATE TEMP TABLE n AS SELECT id + 24 AS i FROM runs WHERE id < 8;
	INSERT INTO runs SELECT i, 'profile', 0, NULL, 0.1, 0.1, (1900 + $2) * 5e-5, 0, NULL, 0 FROM n;
	INSERT INTO run_params SELECT i, name, value FROM n, run_params WHERE run = 0;
	INSERT INTO stacks SELECT i, 1, 1800 - i % 3, 5e4 * (1800 - i % 3) FROM n;
	INSERT INTO stacks SELECT i, 3, 100 + i % 3, 5e4 * (100 + i % 3) FROM n;
	INSERT INTO stacks SELECT i, 4, $2, 5e4 * $2 FROM n"
}
plant base.fnc 100
plant new.fnc 300

# holds FILTER COMMAND ARGUMENT...
holds() {
	"$fncost" "$2" --json "${@:3}" >json
	jq -en "input | $1" json
}

report_says_where_samples_fell() {
	holds '.profile | .event == "cpu-clock" and .samples == 16000 and (.user_pct | round) == 90 and
		(.entry_pct | round) == 10 and [.functions[].name] == ["[user]", "do_syscall"]' report base.fnc &&
		holds '.profile == null' report blank.fnc &&
		[ "$("$fncost" report base.fnc | grep -A2 'SHARE  FUNCTION' | xargs)" = \
		  'SHARE FUNCTION 90.0% [user] 10.0% do_syscall' ]
}

entry_code_is_a_cause() {
	holds '[.causes[] | .function, .kind, (.change_ns / 1e6 | round), .lines] ==
		["do_syscall", "entry", 10, []] and
		(.cpu_time | .change_ns - .functions_ns - .entry_ns - .user_ns - .unexplained_ns | fabs < 1)' \
		compare base.fnc new.fnc && holds '.causes == []' compare base.fnc base.fnc &&
		holds '.causes == [] and .cpu_time.entry_ns == null' compare blank.fnc new.fnc
}

HAS_LINES='[.causes[0].lines[] | [.file, .line, .function, .call_line, (.share_pct | round)]] ==
	[["entry/common.c", 4, "switch_tables", 9, 75], ["entry/common.c", 8, "do_syscall", null, 25]]'

it_has_its_lines() {
	holds "$HAS_LINES" compare base.fnc new.fnc --vmlinux kernel &&
		holds "$HAS_LINES" compare new.fnc base.fnc -k kernel || return
	"$fncost" compare base.fnc new.fnc -k kernel >text
	grep '75% at entry/common.c:9, in switch_tables()' text
}

the_kernel_is_found_by_its_build_id() {
	install -D kernel ".debug/.build-id/${build_id:0:2}/${build_id:2}/elf" &&
		holds "$HAS_LINES" compare base.fnc new.fnc && rm -r .debug
}

another_build_gives_no_lines() {
	cc -O1 -g -Wl,--build-id -o vmlinux tree/*/*.c &&
		holds '.causes[0].lines == []' compare base.fnc new.fnc &&
		holds '.causes[0].lines == [] and any(.notes[]; test("gave no lines"))' \
			compare base.fnc new.fnc -k vmlinux && strip -g vmlinux &&
		expect 128 'no debug information' "$fncost" compare base.fnc new.fnc -k vmlinux
}

stacks_survive_a_merge() {
	cp new.fnc swapped.fnc && sqlite3 swapped.fnc "UPDATE frames SET offset = 10 - offset WHERE id > 2;
		UPDATE stacks SET frame = -frame WHERE frame > 2; UPDATE stacks SET frame = 7 + frame WHERE frame < 0" &&
		"$fncost" merge --force new.fnc swapped.fnc -o both.fnc &&
		holds '.profile.samples == 35200' report both.fnc &&
		holds "$HAS_LINES" compare base.fnc both.fnc -k kernel
}

a_circle_of_frames_is_refused() {
	cp new.fnc circle.fnc && sqlite3 circle.fnc 'UPDATE frames SET parent = 3 WHERE id = 2' &&
		expect 2 'bad parent' "$fncost" report circle.fnc
}

ktap_run report_says_where_samples_fell
ktap_run entry_code_is_a_cause
ktap_run it_has_its_lines
ktap_run the_kernel_is_found_by_its_build_id
ktap_run another_build_gives_no_lines
ktap_run stacks_survive_a_merge
ktap_run a_circle_of_frames_is_refused
ktap_done
