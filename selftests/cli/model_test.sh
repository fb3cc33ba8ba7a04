#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# fncost model, on planted tables.
. selftests/harness/ktap.sh

FNCOST=${FNCOST:-user/fncost}
SURVEY=../shared/data/kernel-hackbench/survey.csv
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT

# table NAME RUNS HEADING ROW [SPARE]: ROW is awk, in the numbers a, b and c from 1 to 2 and a
# noise n of 1%. SPARE more columns have nothing to do with the time.
table() {
	awk -v runs="$2" -v heading="$3" -v spare="${5:-0}" -v name="$1" '
	function uniform() { return (state = state * 16807 % 2147483647) / 2147483647 }
	BEGIN {
		state = 12345 + 1000 * length(name)
		OFS = ","
		ORS = ""
		print heading
		for (j = 0; j < spare; j++)
			print ",spare" j
		for (i = 0; i < runs; i++) {
			a = 1 + uniform(); b = 1 + uniform(); c = 1 + uniform()
			n = 1 + 0.0245 * (uniform() - uniform())
			print "\n"
			print '"$4"'
			for (j = 0; j < spare; j++)
				print "," int(1000 + 1000 * uniform())
		}
		print "\n"
	}' >"$tmp/$1"
}

# holds FILTER TABLE OPTION...: of the JSON, with the sorted names of its functions added.
holds() {
	"$FNCOST" model --json "$tmp/$2" "${@:3}" >"$tmp/json" || return
	jq -en "input | .names = ([.functions[].name] | sort) | $1" "$tmp/json" ||
		{ echo "not true: $1"; jq -c 'del(.held_out)' "$tmp/json"; return 1; }
}

# says STATUS PATTERN TABLE OPTION...
says() {
	expect "$1" "$2" "$FNCOST" model "$tmp/$3" "${@:4}"
}

weights_are_recovered() {
	holds '[.functions[] | .name, (.weight_ns / 1000 | round)] == ["read", 20, "write", 50] and
	       .kind == "nnls" and .r2 > 0.99 and .residual_pct < 1.3' base &&
		holds '(.names | length) == 3 and .r2 == .r2_full' base --select all &&
		holds '.names == ["write"] and .overhead_pct <= 0.05' base --budget 0.05
}

kind_suits_the_data() {
	table signed 40 time,all,hits 'n * (3 * a - b), int(3000 * a), int(1000 * b)' &&
		holds '.kind == "ridge" and .r2 > 0.99 and
		       [.functions[].weight_ns / 1e5 | round] == [10, -10]' signed --select all &&
		holds '.kind == "nnls" and .r2 < 0.95' signed --select all --kind nnls &&
		holds '.kind == "forest" and .r2 > 0.9 and .names == ["size"] and .constant_s == null and
		       .functions[0].weight_ns == null and .kinds[0].r2 < 0.3' curved &&
		holds '.kind == "forest" and .r2 > 0.7' base --kind forest
}

column_order_is_of_no_account() {
	awk -F, -v OFS=, '{ print $5, $4, $3, $2, $1 }' "$tmp/curved" >"$tmp/reversed"
	holds '.r2 > 0.5' curved --select all --kind forest &&
		holds "[.r2, .functions] == $(jq -c '[.r2, .functions]' "$tmp/json")" \
			reversed --select all --kind forest
}

variation_finds_what_varies() {
	table mixed 40 time,wild,wilder,calm,calmer,calmest,fixed,fixed2 \
		'n * (a + b), int(100 * a^4), int(100 * b^5), int(9000 * n), 5000 + i, 900 + i % 3, 7, 8' &&
		holds '.names == ["wild", "wilder"]' mixed --select entropy &&
		holds '.names == ["wild", "wilder"]' mixed --select cov
}

correlation_keeps_the_cheapest() {
	holds '.names == ["a_cheap", "b_cheap", "lone"]' groups --select correlation
}

significance_finds_the_causes() {
	table wide 30 time,x,y 'n * (4 * a + b), int(1000 * a), int(1000 * b)' 150 &&
		holds '.names == ["x", "y"] and .r2 > 0.95' wide --select significance &&
		holds '.names == ["read", "write"]' base --select significance &&
		table twins 20 time,dear,cheap 'n * a, 5 * int(1000 * a), int(1000 * a)' &&
		holds '.names == ["cheap"]' twins --select significance
}

static_prefers_heavy_code() {
	cat >"$tmp/code.c" <<-'END'
		volatile int v;
		void light1(void) { v = 1; }
		void light2(void) { v = 2; }
		void light3(void) { v = 3; }
		void heavy(void) { for (int i = 0; i < v; i++) for (int j = 0; j < v; j++) light1(); }
		int main(void) { return 0; }
	END
	cc -o "$tmp/code" "$tmp/code.c" || return
	table coded 20 time,light1,light2,heavy,light3,absent 'n * a, 5, i, int(1000 * a), 9, i' &&
		holds '.names == ["heavy"] and any(.comparison[]; .select == "static" and .chosen)' \
			coded --select static --binary "$tmp/code" --compare &&
		says 2 'needs the code' coded --select static &&
		says 2 'code.c' coded --select static --binary "$tmp/code.c"
}

unions_are_compared() {
	holds '.select == "correlation+significance" and
	       (["a_cheap", "b_cheap", "lone", "a_dear"] - .names) == [] and
	       [.comparison[].select][:5] == ["auto", "entropy", "cov", "correlation", "significance"] and
	       [.comparison[] | select(.chosen) | .r2] == [.r2] and
	       (.comparison[-1] | .functions == 5 and .call_share_pct > 99.99)' \
		groups --select significance,correlation --compare &&
		holds '.overhead_pct <= 0.001 and .names != []' groups --select cov+correlation --budget 0.001
}

few_calls_win_if_nearly_as_good() {
	table proxy 40 time,busy,rare 'n * a, int(10000 * a), int(300 * a * (0.985 + 0.01 * b))' &&
		holds '.names == ["rare"] and .call_share_pct < 5' proxy &&
		table poor 40 time,busy,rare 'n * a, int(10000 * a), int(300 * a * (0.85 + 0.1 * b))' &&
		holds '.names == ["busy"]' poor
}

charts_have_their_data() {
	holds '(.held_out | length == 40 and all(.predicted_s / .actual_s - 1 | fabs < 0.04)) and
	       [.path[] | .functions, .chosen] == [1, false, 2, true, 3, false] and
	       .path[0].r2 < 0.9 and .path[1].r2 == .r2 and .path[2].r2 == .r2_full' base
}

intervals_cover() {
	table long 150 "$HEADING" "$ROW" && table longer 1000 "$HEADING" "$ROW" &&
		holds '([.actuals, .intervals] | transpose | map(select(.[1][0] <= .[0] and .[0] <= .[1][1])) |
			length | . >= 910 and . <= 985) and (.predictions | length) == 1000 and
		       (.out_of_range | any | not)' long --kind nnls --predict "$tmp/longer"
}

runs_beyond_the_range_are_flagged() {
	printf '%s\n' "$HEADING" 0.45,15000,3000,55 2.15,100000,3000,55 0.45,15000,3000,9999 >"$tmp/far"
	holds '.out_of_range == [false, true, false] and .out_of_range_functions[1] == ["read"] and
	       (.predictions[1] / 2.15 - 1 | fabs) < 0.03' base --predict "$tmp/far" &&
		says 0 'cannot extrapolate' base --kind forest --predict "$tmp/far" &&
		cut -d, -f1,2 "$tmp/far" >"$tmp/lacking" &&
		holds '(.notes[0] | contains("did not count write")) and
		       .intervals[0][1] / .predictions[0] > 1.08' base --predict "$tmp/lacking"
}

runs_of_a_set_time_are_scaled() {
	table timed 30 'time,metric:ops[work],op,miss' \
		'1, int(w = 1e5 * n / (1 + a)), int(w), int(w * a)' &&
		holds '.r2 > 0.98 and any(.names[]; . == "miss") and .work > 30000 and
		       (.predictions | all(. - 1 | fabs < 0.05))' timed --predict "$tmp/timed"
}

nothing_to_say_is_said() {
	table noise 40 time,f 'a, int(1000 * b)' && table flat 40 time,f '1 + a / 1000, int(1000 * b)' &&
		says 0 'counts explain nothing' noise && says 0 'times hardly vary' flat
}

degenerate_tables_get_an_answer() {
	local all=auto+entropy+cov+correlation+significance kind name

	table one 1 "$HEADING" "$ROW" && table two 2 "$HEADING" "$ROW" &&
		table constant 8 time,f,g 'a, 7, 9' && table idle 8 time,f 'a, 0' &&
		table same 8 time,f '1, int(100 * a)' || return
	for kind in nnls ridge forest; do
		for name in one two constant idle same; do
			holds '(.predictions | all(. > 0.1 and . < 2)) and .quality != "explains"' \
				"$name" --kind "$kind" --select "$all" --compare --predict "$tmp/$name" || return
		done
	done
	holds '.r2 == null and .quality == "unknown" and .intervals == [[null, null]]' \
		one --predict "$tmp/one" && says 0 'Too few runs' one &&
		says 0 'Every count is constant' constant && says 0 'No function, time-driven ones aside' idle
}

bad_input_is_refused() {
	sed '3s/,[0-9]*,/,NaN,/' "$tmp/base" >"$tmp/nan"
	sed '4s/,[0-9]*,/,-5,/' "$tmp/base" >"$tmp/negative"
	sed '1s/read,write,idle/a,b,c/' "$tmp/base" >"$tmp/foreign"
	says 2 'line 3, column read' nan && says 2 'line 4, column read' negative &&
		says 2 'none of the model' base --predict "$tmp/foreign" && says 2 missing missing &&
		says 2 "not 'best'" base --select cov+best && says 2 "not ''" base --select cov+ &&
		says 2 "not 'magic'" base --kind magic && says 2 'takes a number' base --budget much &&
		says 2 'is an input' base -o "$tmp/base"
}

reports_fit_72_columns() {
	sed "1s/read/$(printf 'long_%.0s' {1..30})/" "$tmp/base" >"$tmp/named"
	"$FNCOST" model "$tmp/named" --compare --predict "$tmp/named" \
		--select entropy+cov+correlation+significance >"$tmp/text"
	grep -q long_long "$tmp/text" && ! grep '.\{73\}' "$tmp/text"
}

measured_survey_is_modelled_without_clocks() {
	[ -e "$SURVEY" ] || ktap_skip "needs $SURVEY"
	ln -s "$PWD/$SURVEY" "$tmp/survey"
	holds '.r2 > 0.99 and (.names | length) <= 8 and .call_share_pct < 5 and
	       ["account_process_tick", "account_system_time", "irq_enter_rcu"] - .clocks == [] and
	       all(.clocks[]; . != "ksys_write")' survey
}

# A read costs 20 us and a write 50 us.
HEADING=time,read,write,idle
ROW='n * (0.2 * a + 0.1 * b), int(10000 * a), int(2000 * b), int(40 * c)'
table base 40 "$HEADING" "$ROW"
table curved 80 time,size 'n * (1 + 9 * (a - 1.5)^2), int(1000 * a)' 3
table groups 40 time,a_dear,a_cheap,b_cheap,b_dear,lone \
	'n * a^3, int(9000 * a^3), int(100 * a), int(50 * b), int(7000 * b), int(500 * c)'

ktap_run weights_are_recovered
ktap_run kind_suits_the_data
ktap_run column_order_is_of_no_account
ktap_run variation_finds_what_varies
ktap_run correlation_keeps_the_cheapest
ktap_run significance_finds_the_causes
ktap_run static_prefers_heavy_code
ktap_run unions_are_compared
ktap_run few_calls_win_if_nearly_as_good
ktap_run charts_have_their_data
ktap_run intervals_cover
ktap_run runs_beyond_the_range_are_flagged
ktap_run runs_of_a_set_time_are_scaled
ktap_run nothing_to_say_is_said
ktap_run degenerate_tables_get_an_answer
ktap_run bad_input_is_refused
ktap_run reports_fit_72_columns
ktap_run measured_survey_is_modelled_without_clocks
ktap_done
