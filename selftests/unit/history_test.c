// SPDX-License-Identifier: GPL-2.0
#include "analysis/history.h"
#include "ktap.h"
#include "math/rng.h"

#define TRIALS 200

static struct rng rng;
static struct series series;
static struct history history;

/* A level of 100, with normal noise that keeps @memory of its last value. */
static double *start(size_t n, double sd, double memory)
{
	static const struct metric traits = { .better = BETTER_HIGHER };
	double noise = 0;

	history_clear(&history);
	series_clear(&series);
	series_add_metric(&series, "rate", &traits);
	for (size_t i = 0; i < n; i++) {
		noise = memory * noise + sd * rng_normal(&rng);
		series_add_row(&series, "");
		series.metrics->values[i] = 100 + noise;
	}
	return series.metrics->values;
}

static void step(size_t at, double size)
{
	for (size_t i = at; i < series.labels.nr; i++)
		series.metrics->values[i] += size;
}

static size_t find(void)
{
	history_find(&history, &series, HISTORY_THRESHOLD_PCT);
	return history.nr_changes;
}

static void noise_is_no_change(void)
{
	static const struct {
		size_t n;
		double memory;
		double spikes;
		int most_alarms;
	} kinds[] = { { 10, 0, 0, 8 }, { 100, 0, 0, 4 }, { 100, 0, 0.05, 10 }, { 100, 0.7, 0, 16 } };

	for (size_t k = 0; k < sizeof(kinds) / sizeof(*kinds); k++) {
		int alarms = 0;

		for (int trial = 0; trial < TRIALS; trial++) {
			double *values = start(kinds[k].n, 3, kinds[k].memory);

			for (size_t i = 0; i < kinds[k].n; i++)
				values[i] += rng_uniform(&rng) < kinds[k].spikes ? 50 : 0;
			alarms += find() > 0;
		}
		printf("# %zu values, memory %g, spikes %g: %d false alarms in %d\n", kinds[k].n,
		       kinds[k].memory, kinds[k].spikes, alarms, TRIALS);
		CHECK(alarms <= kinds[k].most_alarms);
	}
}

static void alarms_do_not_grow_with_the_metrics(void)
{
	static const struct metric traits = { .better = BETTER_LOWER };
	int alarms = 0, drifts = 0, found = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		bool drift = false;

		start(20, 3, 0);
		for (int m = 1; m < 30; m++) {
			char name[] = { (char)('A' + m), '\0' };

			series_add_metric(&series, name, &traits);
			for (size_t i = 0; i < 20; i++)
				series.metrics[m].values[i] = 100 + 3 * rng_normal(&rng);
		}
		alarms += find() > 0;
		for (size_t m = 0; m < series.nr_metrics; m++)
			drift |= !isnan(history.tracks[m].segments->drift_pct);
		drifts += drift;
		history_clear(&history);
		step(10, 15);
		found += find() && history.changes->metric == 0 && history.changes->index == 10;
	}
	printf("# 30 metrics: %d false changes and %d false drifts in %d; 5 sd found in %d\n", alarms,
	       drifts, TRIALS, found);
	CHECK(alarms <= 8 && drifts <= 8 && found >= TRIALS * 0.85);
}

static void a_short_level_may_be_noisy(void)
{
	for (size_t length = 2; length <= 5; length++) {
		size_t at = length == 2 ? 28 : 12;
		double *values = start(30, 0.3, 0);

		for (size_t i = 0; i < length; i++)
			values[at + i] += 40 + (double)(i * 7 % 10);
		if (CHECK_EQ(find(), length == 2 ? 1 : 2))
			CHECK_EQ(history.changes->index, at);
	}
}

static void a_step_is_found(void)
{
	static const struct {
		size_t n;
		double sds;
	} kinds[] = { { 6, 10 }, { 20, 5 }, { 100, 2 } };

	for (size_t k = 0; k < sizeof(kinds) / sizeof(*kinds); k++) {
		size_t at = kinds[k].n / 2;
		int found = 0;

		for (int trial = 0; trial < TRIALS; trial++) {
			start(kinds[k].n, 1, 0);
			step(at, kinds[k].sds);
			found += find() == 1 &&
				 fabs((double)history.changes->index - (double)at) <= (double)at / 10;
		}
		printf("# %zu values, %g sd: found %d in %d\n", kinds[k].n, kinds[k].sds, found, TRIALS);
		CHECK(found >= TRIALS * 0.85);
	}
}

static void a_large_step_hides_no_small_one(void)
{
	double *values = start(1500, 0.3, 0);

	step(500, 900);
	step(506, -900);
	step(1200, -3);
	values[1200] = NAN;
	if (!CHECK_EQ(find(), 3))
		return;
	CHECK(history.changes[0].index == 500 && history.changes[0].verdict == VERDICT_IMPROVEMENT);
	CHECK_EQ(history.changes[1].index, 506);
	CHECK(history.changes[2].previous == 1199 && history.changes[2].index == 1201);
	CHECK(history.changes[2].verdict == VERDICT_REGRESSION);
	CHECK_NEAR(history.changes[2].change_pct, -3, 0.1);
}

/* Pitfall: taking a spike for a change. */
static void spikes_are_outliers(void)
{
	double *values = start(40, 0.1, 0);

	values[0] = 50;
	values[20] = 150;
	values[21] = 150;
	values[39] = 120;
	CHECK_EQ(find(), 0);
	if (CHECK_EQ(history.tracks->nr_outliers, 4))
		CHECK(!history.tracks->outliers[2].latest && history.tracks->outliers[3].latest);
}

static void a_slope_is_a_drift(void)
{
	double *values = start(100, 0.2, 0);

	for (size_t i = 0; i < 100; i++)
		values[i] += 0.1 * (double)i;
	CHECK_EQ(find(), 0);
	CHECK_NEAR(history.tracks->segments->drift_pct, 10, 0.5);
}

static void exact_values_are_no_trouble(void)
{
	start(30, 0, 0);
	CHECK(!find() && isnan(history.tracks->segments->drift_pct));
	start(30, 0, 0);
	step(10, 0.5);
	CHECK_EQ(find(), 0);
	start(30, 0, 0);
	step(0, -100);
	step(12, -7);
	if (CHECK_EQ(find(), 1))
		CHECK(history.changes->index == 12 && isnan(history.changes->change_pct));
	for (size_t n = 0; n < 4; n++) {
		start(n, 1, 0);
		step(1, 50);
		CHECK(!find() && history.notes.nr == 1);
	}
}

int main(void)
{
	rng_seed(&rng, 1);
	RUN(noise_is_no_change);
	RUN(a_step_is_found);
	RUN(a_large_step_hides_no_small_one);
	RUN(spikes_are_outliers);
	RUN(a_slope_is_a_drift);
	RUN(exact_values_are_no_trouble);
	RUN(alarms_do_not_grow_with_the_metrics);
	RUN(a_short_level_may_be_noisy);
	history_clear(&history);
	series_clear(&series);
	return ktap_done();
}
