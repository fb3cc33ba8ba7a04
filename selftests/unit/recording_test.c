// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "ktap.h"
#include "recording/recording.h"
#include "util/alloc.h"

static struct recording *with_functions(const char *names)
{
	struct recording *rec = recording_create();
	struct strlist each = {};

	strlist_split(&each, names, ' ');
	for (size_t i = 0; i < each.nr; i++)
		recording_add_function(rec, each.items[i]);
	strlist_clear(&each);
	return rec;
}

static void every_function_is_found_again(void)
{
	struct recording *rec = recording_create();
	size_t right = 0;
	char name[32];

	CHECK_EQ(recording_find_function(rec, "f"), -1);
	for (int pass = 0; pass < 2; pass++) {
		for (uint32_t i = 0; i < 50000; i++) {
			snprintf(name, sizeof(name), "f%u.isra.%u", i / 2, i % 2);
			right += recording_add_function(rec, name) == i;
		}
	}
	CHECK(right == 100000 && rec->nr_functions == 50000);
	CHECK_EQ(recording_find_function(rec, "f7"), -1);
	recording_destroy(rec);
}

static void suffixes_are_recognised(void)
{
	CHECK_EQ(function_plain_length("abc.constprop.0.isra.1#2"), 3);
	CHECK_EQ(function_plain_length("abc.llvm.12345"), 3);
	CHECK_EQ(function_plain_length("abc#12"), 3);
	CHECK_EQ(function_plain_length("main.partial.cold"), 12);
	CHECK_EQ(function_plain_length(".1."), 3);
	CHECK_EQ(function_plain_length(""), 0);
}

/* Pitfall: missing a clone such as f.isra.0. */
static void builds_are_matched_one_to_one(void)
{
	struct recording *a = with_functions("same x.isra.0 y y.part.0 z.part.0 z.isra.0 w.1 w.2");
	struct recording *b = with_functions("z y x.constprop.0 same w");
	static const int wanted[] = { 3, 2, 1, -1, -1, 0, -1, -1 };

	for (uint32_t f = 0; f < ARRAY_SIZE(wanted); f++)
		CHECK_EQ(recording_match_function(b, a, f), wanted[f]);
	recording_destroy(a);
	recording_destroy(b);
}

static void unprobed_is_not_zero(void)
{
	struct recording *rec = with_functions("a b c");
	struct run run = run_init(PHASE_MODEL);

	CHECK(isnan(run_calls(rec, &run, 0)));
	run.probe_set = recording_add_probe_set(rec, (uint32_t[]){ 2, 0, 2 }, 3);
	CHECK_EQ(recording_add_probe_set(rec, (uint32_t[]){ 0, 2 }, 2), run.probe_set);
	*array_push(run.totals.counts, run.totals.nr_counts) = (struct count){ 2, 7 };
	CHECK(run_calls(rec, &run, 0) == 0 && isnan(run_calls(rec, &run, 1)));
	CHECK_EQ(run_calls(rec, &run, 2), 7);
	run.time_s = 1;
	run.cpu_s = 4;
	run.probe_s = 1;
	CHECK_EQ(run_probe_share(&run), 0.25);
	run_clear(rec, &run);
	recording_destroy(rec);
}

static void edges_are_found_by_caller(void)
{
	struct edge edges[] = { { .caller = 5, .callee = 2 }, { .caller = 1 }, { .caller = 5 } };
	struct totals totals = { .edges = edges, .nr_edges = ARRAY_SIZE(edges) };
	size_t nr;

	totals_sort(&totals);
	CHECK(totals_edges(&totals, 5, &nr) == &edges[1] && nr == 2 && edges[2].callee == 2);
	CHECK(!totals_edges(&totals, 3, &nr) && !nr);
}

/* By a list of the variants this would take hours, and the test would be timed out. */
static void a_name_may_have_any_number_of_variants(void)
{
	struct recording *rec = recording_create(), *other = recording_create();
	char name[32];

	for (int i = 0; i < 300000; i++) {
		snprintf(name, sizeof(name), "f.%d", i);
		recording_add_function(rec, name);
	}
	CHECK_EQ(recording_find_function(rec, "f.299999"), 299999);
	CHECK_EQ(recording_match_function(rec, other, recording_add_function(other, "f.7")), 7);
	CHECK_EQ(recording_match_function(rec, other, recording_add_function(other, "f.300000")), -1);
	recording_destroy(other);
	recording_destroy(rec);
}

int main(void)
{
	RUN(a_name_may_have_any_number_of_variants);
	RUN(every_function_is_found_again);
	RUN(suffixes_are_recognised);
	RUN(builds_are_matched_one_to_one);
	RUN(unprobed_is_not_zero);
	RUN(edges_are_found_by_caller);
	return ktap_done();
}
