// SPDX-License-Identifier: GPL-2.0
/* The format in which benchmarks are defined. */
#include <stdlib.h>

#include "import/bench/benchmarks.h"
#include "ktap.h"
#include "util/api.h"

/* What the rules make of @output: "name=value ...", or why they make nothing. */
static void check_read(const char *rules, const char *output, const char *want)
{
	char *text = xasprintf("benchmark b\n%s", rules), *got;
	struct strlist words = {};
	struct scores scores = {};
	struct error err;

	if (!CHECK(!benchmarks_define(text, &err)))
		printf("# %s\n", err.msg);
	benchmark_read(output, "./b --fast", &scores);
	for (size_t i = 0; i < scores.nr; i++)
		strlist_addf(&words, "%s=%.9g", scores.items[i].name, scores.items[i].value);
	got = strlist_join(&words, " ");
	if (*want == '!')
		CHECK(!scores.nr && CHECK_CONTAINS(scores.refusal, want + 1));
	else if (!CHECK(!strcmp(got, want) && !scores.refusal))
		printf("# %s: wanted '%s', got '%s'\n", output, want, scores.refusal ?: got);
	benchmarks_define(NULL, &err);
	strlist_clear(&words);
	scores_clear(&scores);
	free(text);
	free(got);
}

static void patterns_fit_whole_lines(void)
{
	static const char *const cases[][3] = {
		{ "took {x} s", "  took   2.5\ts", "x=2.5" }, { "took {x} s", "it took 2.5 s", "" },
		{ "took {x} s", "took 2.5 s or so", "" }, { "...took {x} s ...", "it took 2 s or so", "x=2" },
		{ "took {x}", "took2", "" }, { "{} {x}", "12", "" }, { "...{x} s", "-5 s", "" },
		{ "...{x:int} s", "1.5 s", "" }, { "{x}", "1.5e3", "x=1500" }, { "{x}", "1.2.3", "" },
		{ "{x}", "1.234", "x=1.234" }, { "{x}", "1,234", "!two ways" }, { "{x}", "0,25", "x=0.25" },
		{ "{x} {}", "1.234 0,5", "!two ways" }, { "{x}", "1,234.5", "x=1234.5" },
		{ "{x:int}", "1,234", "x=1234" }, { "{x:int}", "1.234", "x=1234" },
		{ "{x:float}", "1,234", "x=1.234" }, { "{x:float}", "12", "" },
		{ "{},{x},{}", "1,234,5", "x=234" }, { "a{x:4}", "a  12", "x=12" }, { "a{x:4}", "a 12", "" },
		{ "avg={x:float}, ...", "avg= 6.43, stdev= 8.78", "x=6.43" },
		{ "{:word} {x}", "a b 1", "" }, { "{:text} {x}", "a b 1", "x=1" },
		{ "{x:k=1e3|M=1e6}B", "MB", "x=1000000" }, { "\\{{x}}", "{7}", "x=7" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char *rules = xasprintf("line %s\nmetric x = {x}", cases[i][0]);
		char *output = xasprintf("%s\n", cases[i][1]);

		check_read(rules, output, cases[i][2]);
		free(output);
		free(rules);
	}
}

#define ROWS "1 10\n3 20\n3 0\n"
#define PAIR "line {n} {x}\n"

static void figures_are_combined(void)
{
	check_read(PAIR "metric x = {x}", ROWS, "x=10");
	check_read(PAIR "metric x = {x}, sum", ROWS, "x=30");
	check_read(PAIR "metric x = {x}, max", ROWS, "x=20");
	check_read(PAIR "metric x = {x}, last", ROWS, "x=0");
	check_read(PAIR "metric x = {x}, last, nonzero", ROWS, "x=20");
	check_read(PAIR "metric x = {x}, nonzero, weight {n}", ROWS, "x=17.5");
	check_read(PAIR "metric x = {x}, sum, per {n}", ROWS, "x=20");
	check_read(PAIR "metric x = {x} + 2 * 3 / {n}", "2 4\n", "x=9");
	check_read(PAIR "metric x = {x} / {n}", "0 4\n", "");
	check_read(PAIR "metric x = {x}, sum\nline done\nresult", "1 1\n1 2\ndone\n1 5\n", "x=4");
	check_read(PAIR "subtest n{n}\nmetric x[rate] = {x}\nresult", "1 4\n2 9\n", "x=6 n1.x=4 n2.x=9");
}

static void actions(void)
{
	check_read("line\u00a0{}\u00a0{x}\n\u00a0metric x = {x}", ROWS, "x=10");
	check_read("sign nowhere\n" PAIR "metric x = {x}", ROWS, "");
	check_read(PAIR "if {n} > 2\nif {x} = {:20|30}\nmetric x = {x}", ROWS, "x=20");
	check_read("command ... --{mode:word}\n" PAIR "metric {mode} = {x}", ROWS, "fast=10");
	check_read("line all: {list:text}\nfor {list} = {k:word}={v}\nmetric {k:lower} = {v}",
		   "all: A=1 b-c=2\n", "a=1 b_c=2");
	check_read(PAIR "if {previous} = 1 ...\nlet y = {x} * 2\nset z = {y}0\nmetric x = {z}", ROWS,
		   "x=400");
	check_read("read json\nline a.{:int}.b = {x}\nmetric x = {x}, sum\nline END\nresult",
		   "log\n{\"a\": [{\"b\": 1},\n{\"b\": 2}]}\n{\"a\": [{\"b\": 5}]}", "x=4");
	check_read("read tables\nline Rate = {x}\nmetric x = {x}", "Name,Rate\nv1,5\n", "x=5");
	/* What a program prints cannot give a metric another role. */
	check_read("line {x} {u:text}\nmetric x[{u}] = {x}", "1 a] [b work\n2 a] [b work\n", "x=1.5");
}

#define RUNS "line starting {n}\nbegin\nsetup {n}\nline took {x}\nmetric x = {x}\nresult\nend\n"

static void doubtful_output_is_refused(void)
{
	check_read(RUNS, "starting 1\nstarting 1\ntook 1\ntook 2\n", "x=1.5");
	check_read(RUNS, "starting 1\nstarting 2\ntook 1\ntook 2\n", "!told apart");
	check_read(RUNS, "starting 1\ntook 1\nstarting 1\n", "!did not end");
	check_read(RUNS, "starting 1\ntook 1", "!no line end");
	check_read(RUNS, "starting 1\ntook 1\nbye", "x=1");
	check_read(RUNS, "starting 1\ntostarting 1\ntook 2\nok 1\n", "!broken");
	check_read(RUNS "stray took ...", "took 1\ntook 2x\n", "!broken");
	check_read(RUNS "refuse took 2", "took 1\ntook 2\n", "!broken");
	check_read(PAIR "expect 3 > {n}\nmetric x = {x}", ROWS, "!broken");
}

static void a_labs_definition_comes_first(void)
{
	struct scores scores = {};
	struct error err;

	CHECK(!benchmarks_define("benchmark hackbench\nline Time: {s}\nmetric ms = {s} * 1000", &err));
	benchmark_read("Each sender will pass 1\nTime: 2\n", "", &scores);
	if (CHECK_EQ(scores.nr, 1))
		CHECK_EQ(scores.items->value, 2000);
	benchmarks_define(NULL, &err);
	scores_clear(&scores);
}

#define RULE "benchmark b\nline {x}\n"

static void mistakes_are_named(void)
{
	static const char *const bad[][2] = {
		{ "line x", "line 1: start with 'benchmark" }, { "benchmark", "takes NAME" },
		{ "benchmark a[b]", "only letters" }, { "benchmark b\nbegin", "line 2: 'begin' needs" },
		{ "\n" RULE, "line 2: b has no 'metric'" }, { RULE "read xml", "json or tables" },
		{ RULE "line {x", "line 3: '{x'" }, { RULE "line {x:integer}", "'integer' is not" },
		{ RULE "metric x", "line 3: 'metric' takes" }, { RULE "metric = 1", "'metric' takes" },
		{ RULE "metric x = {y}\nend", "line 3: '{y}' is not" }, { RULE "metric x = x", "formula" },
		{ RULE "metric x = {x} *", "formula" }, { RULE "metric x = 1, mean", "not 'mean'" },
		{ RULE "metric x = 1, weight {w}", "'{w}'" }, { RULE "subtest {x:upper}", "{NAME:lower}" },
		{ RULE "end now", "nothing after" }, { RULE "end\nor y", "before the rule's actions" },
		{ RULE "set a b = 1", "'set' takes" }, { RULE "stray x\nend", "only 'if'" },
		{ RULE "for {x} = {}\nfor {x} = {}", "only one 'for'" }, { RULE "\033[2J", "'\\x1b[2J'" },
	};
	struct error err;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		if (CHECK(benchmarks_define(bad[i][0], &err)))
			CHECK_CONTAINS(err.msg, bad[i][1]);
}

/* Tried in every way, this would never end. */
static void wildcards_do_not_multiply(void)
{
	char line[4000] = "";

	memset(line, 'a', sizeof(line) - 1);
	check_read("line ...a...a...a...a...a...a...a...a...a...a...a...b {x}\nmetric x = {x}", line, "");
}

int main(void)
{
	RUN(patterns_fit_whole_lines);
	RUN(figures_are_combined);
	RUN(actions);
	RUN(doubtful_output_is_refused);
	RUN(a_labs_definition_comes_first);
	RUN(mistakes_are_named);
	RUN(wildcards_do_not_multiply);
	return ktap_done();
}
