// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/diagnose/anomalies.h"
#include "analysis/diagnose/event_meaning.h"
#include "math/api.h"
#include "util/api.h"

/* t is the least, from MIN_T up, that flags at most this share of the held-out rows. */
#define FALSE_ROW_SHARE 0.01
#define MIN_T 3
/* How sure it has to be that a good run stays within the limits for runs. */
#define RUN_CONFIDENCE 0.999
#define EXTREME_FACTOR 3
/* What any one call may lose to a slow path of the kernel, as in a page fault. */
#define SLOW_PATH_CYCLES 50000
/* A run needs this many flagged functions, and this share, to be anomalous by numbers alone. */
#define MIN_FLAGGED 3
#define MIN_SHARE 0.1
/* For Fisher's test of a function's flags; the second is for one flagged in most runs. */
#define RECURS_P 0.005
#define MAJORITY_P 0.05
#define RECURRING_EXTREMES 3
/* Two good builds can differ for good in a function's ratios, by a little more than the limit. */
#define RATIO_MARGIN 2

static bool in_base(const struct anomalies *a, size_t row)
{
	return a->obs.rows[row].run < a->obs.nr_base_runs;
}

static size_t group_of(const struct anomalies *a, size_t row)
{
	return a->rc.group[a->obs.rows[row].subject];
}

static void score_row(struct anomalies *a, size_t row)
{
	const double *z = matrix_col(&a->dev.z, row), *residual = matrix_col(&a->rc.residual, row);
	double largest = NAN, sum_sq = 0;

	for (size_t e = 0; e < a->obs.events.nr; e++) {
		if (isnan(z[e]))
			continue;
		largest = fmax(largest, fabs(z[e]));
		sum_sq += residual[e] * residual[e];
	}
	a->rows[row].score[DETECTOR_ROBUST] = largest;
	a->rows[row].score[DETECTOR_AUTOENCODER] = isnan(largest) ? NAN : sqrt(sum_sq);
}

/* @group -1 is all. The wildest scores are left out of the mean and sd, which they would swamp. */
static struct limit calibrate(const struct anomalies *a, enum detector which, long group)
{
	double *scores = vector_create(a->obs.nr), mean, sd, value = NAN;
	size_t nr = 0;

	for (size_t i = 0; i < a->obs.nr; i++)
		if (in_base(a, i) && (group < 0 || group_of(a, i) == (size_t)group) &&
		    !isnan(a->rows[i].score[which]))
			scores[nr++] = a->rows[i].score[which];
	summary_sort(scores, nr);
	if (nr)
		nr -= (size_t)ceil(FALSE_ROW_SHARE * (double)nr);
	mean = summary_mean(scores, nr);
	sd = summary_sd(scores, nr);
	if (nr)
		value = fmax(mean + MIN_T * sd, scores[nr - 1]);
	if (which == DETECTOR_ROBUST)
		value = fmax(value, MIN_SCORE);
	free(scores);
	return (struct limit){ value, (value - mean) / sd };
}

/* Steady counters leave the networks almost no error, so a residual must also be resolvable. */
static bool resolvable(const struct anomalies *a, size_t row, size_t event)
{
	return fabs(matrix_col(&a->rc.residual, row)[event]) >
	       MIN_SCORE * matrix_col(&a->dev.grain, row)[event];
}

static void flag_row(struct anomalies *a, size_t row, const bool use[NR_DETECTORS])
{
	struct row_flags *flags = &a->rows[row];
	struct run_flags *run = &a->runs[a->obs.rows[row].run];

	flags->by[DETECTOR_ROBUST] = flags->score[DETECTOR_ROBUST] > a->score_limit.value;
	if (flags->score[DETECTOR_AUTOENCODER] > a->error_limits[group_of(a, row)].value)
		for (size_t e = 0; e < a->obs.events.nr; e++)
			flags->by[DETECTOR_AUTOENCODER] |= resolvable(a, row, e);
	for (int d = 0; d < NR_DETECTORS; d++)
		flags->flagged |= use[d] && flags->by[d];
	run->judged += !isnan(flags->score[DETECTOR_ROBUST]);
	run->flagged += flags->flagged;
}

bool anomalies_departs(const struct anomalies *a, size_t row, size_t event)
{
	const struct row_flags *flags = &a->rows[row];
	double z = fabs(matrix_col(&a->dev.z, row)[event]);
	double residual = fabs(matrix_col(&a->rc.residual, row)[event]);

	if (!flags->flagged)
		return false;
	if (flags->by[DETECTOR_ROBUST])
		return z > MIN_SCORE;
	/* At least an even share of the error. */
	return resolvable(a, row, event) &&
	       residual * sqrt((double)a->obs.events.nr) >= flags->score[DETECTOR_AUTOENCODER];
}

/* What one more value of the same normal distribution stays below. */
static double predicted_most(const double *x, size_t nr)
{
	double n = (double)nr;

	return summary_mean(x, nr) +
	       t_quantile(RUN_CONFIDENCE, n - 1) * summary_sd(x, nr) * sqrt(1 + 1 / n);
}

static void calibrate_runs(struct anomalies *a)
{
	double *peaks = vector_create(2 * a->obs.nr_base_runs), *shares = peaks + a->obs.nr_base_runs;
	size_t nr = 0;

	for (size_t i = 0; i < a->obs.nr; i++)
		if (in_base(a, i))
			peaks[a->obs.rows[i].run] = fmax(peaks[a->obs.rows[i].run],
							 a->rows[i].score[DETECTOR_ROBUST]);
	for (size_t r = 0; r < a->obs.nr_base_runs; r++) {
		if (!a->runs[r].judged)
			continue;
		peaks[nr] = log(fmax(peaks[r], 1));
		shares[nr++] = (double)a->runs[r].flagged / (double)a->runs[r].judged;
	}
	a->extreme_score = fmax(EXTREME_FACTOR * a->score_limit.value, exp(predicted_most(peaks, nr)));
	a->share_limit = fmax(MIN_SHARE, predicted_most(shares, nr));
	free(peaks);
}

static bool clears_margin(const struct anomalies *a, size_t row, size_t event)
{
	return !a->obs.is_ratio[event] ||
	       a->rows[row].score[DETECTOR_ROBUST] > RATIO_MARGIN * a->score_limit.value;
}

/* Whether the event departs upwards (@sign 1) or downwards in more of NEW's runs than by chance. */
static bool event_recurs(const struct anomalies *a, const struct observed *s, size_t event, int sign)
{
	size_t hits[NR_SIDES] = {}, runs[NR_SIDES] = {};

	for (size_t i = s->first; i < s->first + s->nr; i++) {
		enum side side = in_base(a, i) ? BASE : NEW;
		double residual = matrix_col(&a->rc.residual, i)[event];

		runs[side] += !isnan(residual);
		hits[side] += sign * residual > 0 && anomalies_departs(a, i, event) &&
			      clears_margin(a, i, event);
	}
	return hits[NEW] > 1 && fisher_tail(hits[BASE], runs[BASE], hits[NEW], runs[NEW]) <
				(2 * hits[NEW] >= runs[NEW] ? MAJORITY_P : RECURS_P);
}

/* Roughly what the event's rise cost the measured calls together. */
static double excess_cycles(const struct anomalies *a, size_t row, size_t event)
{
	double usual = matrix_col(&a->dev.usual, row)[event] / matrix_col(&a->dev.rate, row)[event];

	return (1 - usual) * matrix_col(&a->obs.per_call, row)[event] * a->obs.rows[row].measured *
	       a->obs.meanings[event]->cycles;
}

/*
 * Real machines now and then throw one function far off in one run. Alone, that
 * only counts as a rise in a count: a ratio does not say that anything was lost.
 */
static bool is_extreme(const struct anomalies *a, size_t row)
{
	for (size_t e = 0; e < a->obs.events.nr; e++)
		if (!a->obs.is_ratio[e] && matrix_col(&a->dev.z, row)[e] > a->extreme_score &&
		    (!a->obs.self || excess_cycles(a, row, e) > SLOW_PATH_CYCLES))
			return true;
	return false;
}

static void confirm_subject(struct anomalies *a, size_t subject)
{
	const struct observed *s = &a->obs.subjects[subject];
	size_t first_new = s->first + s->nr_base, end = s->first + s->nr, extremes = 0;

	for (size_t e = 0; e < a->obs.events.nr; e++) {
		if (!event_recurs(a, s, e, 1) && !event_recurs(a, s, e, -1))
			continue;
		a->recurs[subject] = true;
		for (size_t i = first_new; i < end; i++)
			a->rows[i].confirmed |= anomalies_departs(a, i, e);
	}
	for (size_t i = first_new; i < end; i++) {
		const struct run_flags *run = &a->runs[a->obs.rows[i].run];
		struct row_flags *flags = &a->rows[i];
		bool crowded = run->flagged >= MIN_FLAGGED &&
			       (double)run->flagged > a->share_limit * (double)run->judged;

		flags->confirmed |= flags->flagged && (crowded || is_extreme(a, i));
		extremes += flags->flagged && is_extreme(a, i);
	}
	a->recurs[subject] |= extremes >= RECURRING_EXTREMES;
}

void anomalies_find(struct anomalies *a, double threshold_pct, const bool use[NR_DETECTORS],
		    uint64_t seed)
{
	deviations_init(&a->dev, &a->obs, threshold_pct);
	reconstruction_init(&a->rc, &a->obs, &a->dev, seed);
	a->rows = xcalloc(a->obs.nr + 1, sizeof(*a->rows));
	a->runs = xcalloc(a->obs.nr_runs + 1, sizeof(*a->runs));
	a->recurs = xcalloc(a->obs.nr_subjects + 1, sizeof(*a->recurs));
	a->error_limits = xcalloc(a->rc.nr_groups, sizeof(*a->error_limits));
	for (size_t i = 0; i < a->obs.nr; i++)
		score_row(a, i);
	for (size_t group = 0; group < a->rc.nr_groups; group++)
		a->error_limits[group] = calibrate(a, DETECTOR_AUTOENCODER, (long)group);
	a->score_limit = calibrate(a, DETECTOR_ROBUST, -1);
	for (size_t i = 0; i < a->obs.nr; i++)
		flag_row(a, i, use);
	calibrate_runs(a);
	for (size_t f = 0; f < a->obs.nr_subjects; f++)
		confirm_subject(a, f);
}

void anomalies_clear(struct anomalies *a)
{
	observations_clear(&a->obs);
	deviations_clear(&a->dev);
	reconstruction_clear(&a->rc);
	free(a->error_limits);
	free(a->rows);
	free(a->runs);
	free(a->recurs);
	*a = (struct anomalies){};
}
