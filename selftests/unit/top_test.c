// SPDX-License-Identifier: GPL-2.0
/* The table of "top", from intervals whose figures are known. */
#include <stdlib.h>

#include "ktap.h"
#include "math/rng.h"
#include "render/top.h"
#include "util/alloc.h"

#define MANY 200

struct planted {
	const char *name;
	double calls, ns, spread_ns;	/* a quarter of the time is the function's own */
};

static struct recording *interval(double seconds, const struct planted *functions, uint32_t nr)
{
	uint32_t all[MANY];
	struct recording *rec = recording_create();
	struct run run = run_init(PHASE_SURVEY);

	run.wall_s = seconds;
	run.cpu_s = 1.5 * seconds;
	for (uint32_t f = 0; f < nr; f++) {
		const struct planted *p = &functions[f];
		double square = p->ns * p->ns + p->spread_ns * p->spread_ns;

		all[f] = recording_add_function(rec, p->name);
		*array_push(run.totals.counts, run.totals.nr_counts) = (struct count){ f, p->calls };
		if (p->ns == 0)
			continue;
		run.sampled = true;
		*array_push(run.totals.samples, run.totals.nr_samples) = (struct sample){
			.function = f, .samples = 100, .weight = 100, .weight_sq = 100,
			.inclusive[Q_CPU_NS] = { 100 * p->ns, 100 * square },
			.self[Q_CPU_NS] = { 25 * p->ns, 100 * square / 16 },
		};
	}
	run.probe_set = recording_add_probe_set(rec, all, nr);
	recording_add_run(rec, &run);
	return rec;
}

static struct recording *before, *now;
static struct baseline baseline;
static struct swings swings;
static struct rates rates;

static void rebuild(enum rate key, bool reverse)
{
	rates_clear(&rates);
	rates_build(&rates, now, &baseline, &swings);
	rates_sort(&rates, key, reverse);
}

static const char *initials(enum rate key, bool reverse)
{
	static char order[8];

	rebuild(key, reverse);
	for (size_t i = 0; i < rates.nr; i++)
		order[i] = rates.rows[i].function->name[0];
	return order;
}

static void no_baseline_no_change(void)
{
	rebuild(RATE_CALLS, false);
	CHECK_EQ(rates.busy_pct, 150);
	CHECK_EQ(rates.rows[0].values[RATE_CALLS], 2e6);
	CHECK_NEAR(rates.rows[0].values[RATE_TOTAL_PCT], 22, 1e-9);
	CHECK_NEAR(rates.rows[0].values[RATE_SELF_PCT], 5.5, 1e-9);
	CHECK(isnan(rates.rows[0].values[RATE_TOTAL_CHANGE]));
	CHECK(isnan(rates.rows[0].values[RATE_CALLS_CHANGE]));
}

static void changes_are_per_second_and_by_name(void)
{
	baseline_set(&baseline, now, before);
	rebuild(RATE_CALLS, false);
	CHECK(!rates.rows[0].clear[RATE_CALLS_CHANGE]);
	for (int i = 0; i < 20; i++)
		swings_add(&swings, &rates, now);
	rebuild(RATE_CALLS, false);
	CHECK_NEAR(rates.rows[0].values[RATE_CALLS_CHANGE], 100, 1e-9);
	CHECK_NEAR(rates.rows[0].values[RATE_TOTAL_CHANGE], 10, 1e-9);
	CHECK_NEAR(rates.rows[0].values[RATE_SELF_CHANGE], 10, 1e-9);
	CHECK(rates.rows[0].clear[RATE_TOTAL_CHANGE] && rates.rows[0].clear[RATE_CALLS_CHANGE]);
	CHECK_NEAR(rates.rows[1].values[RATE_TOTAL_CHANGE], 20, 1e-9);
	CHECK(!rates.rows[1].clear[RATE_TOTAL_CHANGE] && !rates.rows[1].clear[RATE_CALLS_CHANGE]);
}

static void sorting(void)
{
	CHECK_CONTAINS(initials(RATE_CALLS, false), "snfu");
	CHECK_CONTAINS(initials(RATE_TOTAL_NS, false), "nsfu");
	CHECK_CONTAINS(initials(RATE_TOTAL_NS, true), "fsnu");
	CHECK_CONTAINS(initials(RATE_TOTAL_CHANGE, false), "sfnu");
	CHECK_CONTAINS(initials(RATE_TOTAL_CHANGE, true), "fsnu");
	CHECK_CONTAINS(initials(RATE_NAME, false), "fnsu");
}

static void columns_fit_the_width(void)
{
	struct top_view view = { .sort = RATE_P50_NS, .baseline = "\033[2J", .limit = 2, .first = 2 };
	struct strlist lines = {};

	rebuild(RATE_CALLS, false);
	for (view.width = 31; view.width < 200; view.width++) {
		strlist_clear(&lines);
		top_format(&lines, &rates, &view);
		CHECK(strlen(lines.items[2]) < view.width - 10 && strstr(lines.items[2], "P50v"));
	}
	CHECK_EQ(lines.nr, TOP_HEAD_LINES + 2);
	CHECK_CONTAINS(lines.items[0], "2.00 s: 4 of 4 functions ran; busy 150%");
	CHECK_CONTAINS(lines.items[1], "from \\x1b[2J;");
	CHECK_CONTAINS(lines.items[3], " 50.0 ns   -50.0%*");
	CHECK_CONTAINS(lines.items[4], "-  untimed\\x1b");
	strlist_clear(&lines);
}

static void other_filters_void_self_time(void)
{
	json_t *root, *row;

	strlist_add(&now->recipe.filters, "s*");
	baseline_set(&baseline, now, before);
	rebuild(RATE_CALLS, false);
	root = top_json(&rates, &(struct top_view){ .limit = 1 });
	row = json_array_get(json_object_get(root, "functions"), 0);
	CHECK_EQ(json_array_size(json_object_get(root, "functions")), 1);
	CHECK(json_is_null(json_object_get(row, "self_change_pct")));
	CHECK_NEAR(json_number_value(json_object_get(row, "change_pct")), 10, 1e-9);
	CHECK_EQ(json_array_size(json_object_get(row, "significant")), 2);
	json_decref(root);
}

/* Half of the functions are called in bursts of 100. From interval 20 on, the first is slower. */
static void only_what_changed_is_marked(void)
{
	static char names[MANY][16];
	struct planted functions[MANY];
	int by_chance = 0, found = 0;
	struct rng rng;

	rng_seed(&rng, 1);
	baseline_clear(&baseline);
	swings_clear(&swings);
	for (int n = 0; n < 40; n++) {
		for (int f = 0; f < MANY; f++) {
			snprintf(names[f], sizeof(names[f]), "f%03d", f);
			functions[f] = (struct planted){
				names[f], round(1e4 + (f % 2 ? 1000 : 100) * rng_normal(&rng)),
				(f || n < 20 ? 1000 : 1500) + 30 * rng_normal(&rng), 300,
			};
		}
		recording_destroy(now);
		now = interval(1, functions, MANY);
		rebuild(RATE_NAME, false);
		swings_add(&swings, &rates, now);
		if (!n)
			baseline_set(&baseline, now, now);
		found += n >= 20 && rates.rows[0].clear[RATE_TOTAL_CHANGE];
		for (int f = n >= 20; f < MANY; f++)
			by_chance += rates.rows[f].clear[RATE_CALLS_CHANGE] ||
				     rates.rows[f].clear[RATE_TOTAL_CHANGE];
	}
	printf("# %d marks by chance in 40 intervals of %d functions\n", by_chance, MANY);
	CHECK(by_chance <= 2);
	CHECK(found >= 18);
}

int main(void)
{
	before = interval(1, (struct planted[]){
		{ "noisy", 5000, 1000, 5000 }, { "faster.isra.0", 500, 100, 1 },
		{ "slower", 1e6, 100, 1 },
	}, 3);
	now = interval(2, (struct planted[]){
		{ "slower", 4e6, 110, 1 }, { "noisy", 10100, 1200, 5000 }, { "faster", 1000, 50, 1 },
		{ "untimed\033", 8, 0, 0 },
	}, 4);
	RUN(no_baseline_no_change);
	RUN(changes_are_per_second_and_by_name);
	RUN(sorting);
	RUN(columns_fit_the_width);
	RUN(other_filters_void_self_time);
	RUN(only_what_changed_is_marked);
	swings_clear(&swings);
	rates_clear(&rates);
	baseline_clear(&baseline);
	recording_destroy(before);
	recording_destroy(now);
	return ktap_done();
}
