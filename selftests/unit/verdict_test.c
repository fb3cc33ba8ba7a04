// SPDX-License-Identifier: GPL-2.0
/* Verdicts on planted changes. */
#include "ktap.h"
#include "trials.h"

static struct ruling judge(struct recording *base, struct recording *new)
{
	struct compare_options options = { .threshold_pct = DEFAULT_THRESHOLD_PCT };
	struct comparison c;
	struct ruling ruling;

	compare_recordings(base, new, &options, &c);
	ruling = c.ruling;
	ruling.change = estimate_percent(ruling.change);
	comparison_clear(&c);
	recording_destroy(base);
	recording_destroy(new);
	return ruling;
}

static struct ruling trial(struct plant p)
{
	struct recording *base = record(&p, false);

	return judge(base, record(&p, true));
}

static void dearer_calls_are_a_regression(void)
{
	for (int sweep = 0; sweep < 2; sweep++) {
		struct ruling r = trial((struct plant){ .cost = 1.06, .sweep = sweep });

		CHECK(r.verdict == VERDICT_REGRESSION && r.judged == JUDGED_COST);
		CHECK_NEAR(r.change.value, 6, 0.5);
	}
	CHECK_EQ(trial((struct plant){ .cost = 0.93 }).verdict, VERDICT_IMPROVEMENT);
}

static void more_calls_are_a_regression(void)
{
	for (int sweep = 0; sweep < 2; sweep++) {
		struct ruling r = trial((struct plant){ .volume = 1.1, .sweep = sweep });

		CHECK(r.verdict == VERDICT_REGRESSION && r.judged == JUDGED_TOTAL);
		CHECK_NEAR(r.change.value, 10, 4);
	}
}

static void fewer_dearer_calls_that_finish_sooner_are_not(void)
{
	CHECK_EQ(trial((struct plant){ .cost = 1.1, .volume = 0.8 }).verdict, VERDICT_IMPROVEMENT);
}

static void less_work_in_a_set_time_is_a_regression(void)
{
	for (int dilated = 0; dilated < 2; dilated++) {
		struct plant p = { .cost = 1.1, .duration_s = 1, .dilated = dilated };
		struct ruling r = trial(p);

		CHECK_EQ(r.verdict, VERDICT_REGRESSION);
		CHECK_NEAR(r.change.value, 10, 4);
		p.cost = 1;
		CHECK_EQ(trial(p).verdict, VERDICT_UNCHANGED);
	}
}

static void less_work_in_a_loosely_set_time_is_not_unchanged(void)
{
	struct plant p = { .cost = 1.1, .duration_s = 1 };
	struct recording *base = record(&p, false), *new = record(&p, true);

	for (size_t i = 0; i < base->nr_runs; i++) {
		base->runs[i].time_s += 0.015 * rng_normal(&rng);
		new->runs[i].time_s += 0.015 * rng_normal(&rng);
	}
	CHECK_CONTAINS(judge(base, new).caveat, "If the command runs for a set time");
}

static void intervals_are_judged_on_cost(void)
{
	struct plant p = { .volume = 1.3, .intervals = true, .sweep = true };

	CHECK_EQ(trial(p).verdict, VERDICT_UNCHANGED);
	p.cost = 1.05;
	CHECK_NEAR(trial(p).change.value, 5, 0.7);
}

static void stalls_in_some_runs_are_noticed(void)
{
	CHECK_EQ(trial((struct plant){ .stalls = 7, .intervals = true }).verdict,
		 VERDICT_REGRESSION);
	CHECK_EQ(trial((struct plant){ .stalls = 3, .intervals = true }).verdict,
		 VERDICT_INCONCLUSIVE);
}

static void what_cannot_be_judged_is_inconclusive(void)
{
	struct ruling r = trial((struct plant){ .cost = 2, .runs = 1 });
	struct plant command = {}, intervals = { .intervals = true };

	CHECK(r.verdict == VERDICT_INCONCLUSIVE && isnan(r.change.low));
	CHECK_EQ(trial((struct plant){ .cost = 2, .runs = 3 }).verdict, VERDICT_REGRESSION);
	r = judge(record(&command, false), record(&intervals, true));
	CHECK(r.verdict == VERDICT_INCONCLUSIVE && r.judged == JUDGED_NOTHING);
	r = judge(record(&command, false), recording_create());
	CHECK_CONTAINS(r.caveat, "no model runs");
}

int main(void)
{
	rng_seed(&rng, 1);
	RUN(dearer_calls_are_a_regression);
	RUN(more_calls_are_a_regression);
	RUN(fewer_dearer_calls_that_finish_sooner_are_not);
	RUN(less_work_in_a_set_time_is_a_regression);
	RUN(less_work_in_a_loosely_set_time_is_not_unchanged);
	RUN(intervals_are_judged_on_cost);
	RUN(stalls_in_some_runs_are_noticed);
	RUN(what_cannot_be_judged_is_inconclusive);
	return ktap_done();
}
