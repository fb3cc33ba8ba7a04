// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/diagnose/deviation.h"
#include "analysis/diagnose/event_meaning.h"
#include "math/api.h"
#include "util/api.h"

/*
 * Rates are compared as asinh(rate / knee): by ratio above the knee, and by
 * difference below it. The knee is where an event is too rare to matter, to be
 * counted, or to be told from what is left of the probes' own cost.
 */
#define KNEE_COST_SHARE 0.005
#define KNEE_COUNTS 5
#define KNEE_PROBE_INSTRUCTIONS 100
#define KNEE_PROBE_CYCLES 500
/* Self figures are differences, so a tiny function's can be near or below 0. */
#define MIN_SELF_INSTRUCTIONS 10
/* A spread is this quantile of the residuals' sizes, over the same for normal data. */
#define SPREAD_QUANTILE 0.9
#define SPREAD_OF_NORMAL 1.645
/* The spread that is typical of an event counts as this many runs of each function. */
#define PRIOR_RUNS 3
#define MIN_GRAIN 1e-4
#define MIN_RATIO_KNEE 1e-12

/* One event, in all rows. */
struct column {
	const struct observations *obs;
	struct deviations *dev;
	size_t event;
	const struct event_meaning *meaning;
	double ratio_knee;
	double *knee;		/* for each subject */
	double *y;		/* these have a value for each row */
	double *centre;
	double *spread;
	double *scratch;
};

static double *cell(const struct matrix *m, const struct column *col, size_t row)
{
	return matrix_col(m, row) + col->event;
}

/* What a row's figure for a call is divided by. */
static double divisor(const struct column *col, size_t row)
{
	const struct observations *obs = col->obs;
	double instructions;

	if (!col->dev->per_instruction[col->event])
		return 1;
	instructions = matrix_col(&obs->per_call, row)[obs->instructions];
	if (obs->self && instructions < MIN_SELF_INSTRUCTIONS)
		return MIN_SELF_INSTRUCTIONS;
	return instructions > 0 ? instructions : NAN;
}

/* On a PMU with few counters, some events never share a run with instructions. */
static bool goes_with_instructions(const struct observations *obs, size_t event)
{
	size_t with = 0, without = 0;

	if (obs->instructions < 0 || (int)event == obs->instructions || obs->is_ratio[event])
		return false;
	for (size_t i = 0; i < obs->nr; i++) {
		const double *values = matrix_col(&obs->per_call, i);

		if (obs->rows[i].run < obs->nr_base_runs && !isnan(values[event]))
			++*(isnan(values[obs->instructions]) ? &without : &with);
	}
	return with > without;
}

/* A ratio is a share of something, so its change is set against the most that BASE shows. */
static double ratio_knee(const struct column *col)
{
	double most = MIN_RATIO_KNEE;

	for (size_t i = 0; i < col->obs->nr; i++)
		if (col->obs->rows[i].run < col->obs->nr_base_runs)
			most = fmax(most, fabs(*cell(&col->dev->rate, col, i)));
	return most;
}

static double knee_of(const struct column *col, const struct observed *s)
{
	const struct observations *obs = col->obs;
	double probe = !obs->self ? 0 :
		       col->meaning->topic == TOPIC_INSTRUCTIONS ? KNEE_PROBE_INSTRUCTIONS :
		       col->meaning->topic == TOPIC_CYCLES ? KNEE_PROBE_CYCLES : 0;
	size_t nr = 0;

	if (obs->is_ratio[col->event])
		return col->ratio_knee;
	for (size_t i = s->first; i < s->first + s->nr_base; i++) {
		col->scratch[nr] = (probe + KNEE_COUNTS / obs->rows[i].measured) / divisor(col, i);
		nr += isfinite(col->scratch[nr]);
	}
	return summary_median(col->scratch, nr) +
	       (col->dev->per_instruction[col->event] ? KNEE_COST_SHARE / col->meaning->cycles : 0);
}

/* The @k-th of the sorted values, once one equal to @without is taken out; NAN takes none. */
static double kth_without(const double *sorted, size_t k, double without)
{
	return sorted[k + (sorted[k] >= without)];
}

/* The median of BASE's other rows with the same setting; @setting -1 is any. */
static void set_centres(struct column *col, const struct observed *s, long setting)
{
	const struct observations *obs = col->obs;
	size_t nr = 0;

	for (size_t i = s->first; i < s->first + s->nr_base; i++)
		if (!isnan(col->y[i]) &&
		    (setting < 0 || obs->runs[obs->rows[i].run].setting == (size_t)setting))
			col->scratch[nr++] = col->y[i];
	summary_sort(col->scratch, nr);
	for (size_t i = s->first; i < s->first + s->nr; i++) {
		bool held_out = i < s->first + s->nr_base;
		double own = held_out ? col->y[i] : NAN;
		size_t left = nr - held_out;

		if (setting >= 0 && obs->runs[obs->rows[i].run].setting != (size_t)setting)
			continue;
		col->centre[i] = isnan(col->y[i]) || !left ? NAN :
				 (kth_without(col->scratch, (left - 1) / 2, own) +
				  kth_without(col->scratch, left / 2, own)) / 2;
	}
}

/* Leaves the sizes of BASE's residuals in the scratch space, sorted. */
static size_t sort_residuals(struct column *col, const struct observed *s)
{
	size_t nr = 0;

	for (size_t i = s->first; i < s->first + s->nr_base; i++) {
		col->scratch[nr] = fabs(col->y[i] - col->centre[i]);
		nr += !isnan(col->scratch[nr]);
	}
	summary_sort(col->scratch, nr);
	return nr;
}

/*
 * Unlike the median deviation, a high quantile takes in a function's second
 * mode. It is never the largest residual, so one wild run hides nothing.
 */
static double spread_without(const double *sorted, size_t nr, double own)
{
	size_t left = nr - !isnan(own);

	return kth_without(sorted, (size_t)(SPREAD_QUANTILE * (double)(left - 1)), own) /
	       SPREAD_OF_NORMAL;
}

/* Returns the spread that NEW is judged by, or NAN with too few runs. */
static double fit_subject(struct column *col, const struct observed *s)
{
	size_t nr = 0;

	if (col->obs->nr_settings > 1) {
		for (size_t setting = 0; setting < col->obs->nr_settings; setting++)
			set_centres(col, s, (long)setting);
		nr = sort_residuals(col, s);
	}
	if (nr < MIN_BASE_RUNS) {
		set_centres(col, s, -1);
		nr = sort_residuals(col, s);
	}
	for (size_t i = s->first; i < s->first + s->nr; i++) {
		double own = i < s->first + s->nr_base ? fabs(col->y[i] - col->centre[i]) : NAN;

		col->spread[i] = nr < MIN_BASE_RUNS ? NAN : spread_without(col->scratch, nr, own);
	}
	return nr < MIN_BASE_RUNS ? NAN : spread_without(col->scratch, nr, NAN);
}

/* The error from sampling the calls, or that of counting rare events, on the scale of y. */
static double noise_of(const struct column *col, size_t row, double knee)
{
	const struct observations *obs = col->obs;
	double measured = obs->rows[row].measured;
	double counting = sqrt(fabs(*cell(&obs->per_call, col, row)) * measured + 1) / measured;

	if (obs->is_ratio[col->event])
		return 0;
	return fmax(counting, *cell(&obs->sampling_error, col, row)) / divisor(col, row) /
	       hypot(*cell(&col->dev->rate, col, row), knee);
}

static void score_subject(struct column *col, size_t subject, double typical, double least)
{
	const struct observed *s = &col->obs->subjects[subject];
	double knee = col->knee[subject], runs = 0, profile = 0;
	struct deviations *dev = col->dev;

	for (size_t i = s->first; i < s->first + s->nr_base; i++) {
		if (!isnan(col->centre[i])) {
			profile += col->centre[i];
			runs++;
		}
	}
	*cell(&dev->profiles, col, subject) = profile / runs;
	for (size_t i = s->first; i < s->first + s->nr; i++) {
		double own = col->spread[i], grain = fmax(least, noise_of(col, i, knee));
		double pooled = sqrt((runs * own * own + PRIOR_RUNS * typical * typical) /
				     (runs + PRIOR_RUNS));
		double unit = fmax(grain, fmax(own, pooled));

		*cell(&dev->z, col, i) = isnan(own) ? NAN : (col->y[i] - col->centre[i]) / unit;
		*cell(&dev->unit, col, i) = unit;
		*cell(&dev->grain, col, i) = grain / unit;
		*cell(&dev->usual, col, i) = knee * sinh(col->centre[i]);
	}
}

static void fit_column(struct column *col, double least)
{
	const struct observations *obs = col->obs;
	double *spreads = vector_create(obs->nr_subjects), typical;

	col->meaning = obs->meanings[col->event];
	col->dev->per_instruction[col->event] = goes_with_instructions(obs, col->event);
	for (size_t i = 0; i < obs->nr; i++)
		*cell(&col->dev->rate, col, i) = *cell(&obs->per_call, col, i) / divisor(col, i);
	col->ratio_knee = ratio_knee(col);
	for (size_t f = 0; f < obs->nr_subjects; f++) {
		const struct observed *s = &obs->subjects[f];

		col->knee[f] = knee_of(col, s);
		for (size_t i = s->first; i < s->first + s->nr; i++)
			col->y[i] = asinh(*cell(&col->dev->rate, col, i) / col->knee[f]);
		spreads[f] = fit_subject(col, s);
	}
	typical = summary_median(spreads, obs->nr_subjects);
	for (size_t f = 0; f < obs->nr_subjects; f++)
		score_subject(col, f, typical, least);
	free(spreads);
}

void deviations_init(struct deviations *dev, const struct observations *obs, double threshold_pct)
{
	size_t events = obs->events.nr;
	struct column col = {
		.obs = obs,
		.dev = dev,
		.knee = vector_create(obs->nr_subjects),
		.y = vector_create(obs->nr),
		.centre = vector_create(obs->nr),
		.spread = vector_create(obs->nr),
		.scratch = vector_create(obs->nr_runs),
	};

	*dev = (struct deviations){
		.per_instruction = xcalloc(events + 1, sizeof(bool)),
		.unit = matrix_create(events, obs->nr),
		.z = matrix_create(events, obs->nr),
		.grain = matrix_create(events, obs->nr),
		.rate = matrix_create(events, obs->nr),
		.usual = matrix_create(events, obs->nr),
		.profiles = matrix_create(events, obs->nr_subjects),
	};
	for (; col.event < events; col.event++)
		fit_column(&col, fmax(MIN_GRAIN, log1p(threshold_pct / 100) / MIN_SCORE));
	free(col.knee);
	free(col.y);
	free(col.centre);
	free(col.spread);
	free(col.scratch);
}

void deviations_clear(struct deviations *dev)
{
	free(dev->per_instruction);
	matrix_destroy(&dev->unit);
	matrix_destroy(&dev->z);
	matrix_destroy(&dev->grain);
	matrix_destroy(&dev->rate);
	matrix_destroy(&dev->usual);
	matrix_destroy(&dev->profiles);
	*dev = (struct deviations){};
}
