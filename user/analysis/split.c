// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/residuals.h"
#include "analysis/split.h"
#include "analysis/work.h"
#include "math/shift.h"
#include "math/summary.h"
#include "util/alloc.h"

static double mean_probe_ns(const struct runs *runs)
{
	double sum = 0;

	for (size_t i = 0; i < runs->nr; i++)
		sum += isnan(runs->items[i]->probe_s) ? NAN : runs->items[i]->probe_ns;
	return sum / (double)runs->nr;
}

/*
 * Times without the probes. One price for a probe serves both sides, or the
 * noise of two calibrations would read as a change.
 */
static double *net_times(const struct yardstick *yardstick, const struct sides *sides)
{
	double price = mean_probe_ns(&sides->runs[BASE]) / mean_probe_ns(&sides->runs[NEW]);
	double *time_s = vector_create(sides->nr);

	for (size_t i = 0; i < sides->nr; i++) {
		struct run run = *sides_run(sides, i);

		if (!isfinite(price))
			run.probe_s = NAN;
		else if (sides_side(sides, i) == NEW)
			run.probe_s *= price;
		time_s[i] = run_net_time_s(&run) / run.time_s * yardstick_time_s(yardstick, sides, i);
	}
	return time_s;
}

static void list_runs(struct split *split, const struct sides *sides, const double *time_s)
{
	split->nr_runs = sides->nr;
	split->runs = xcalloc(sides->nr, sizeof(*split->runs));
	for (size_t i = 0; i < sides->nr; i++)
		split->runs[i] = (struct judged_run){
			sides_run(sides, i), sides_side(sides, i), time_s[i], NAN, NAN, false,
		};
}

static struct stalls find_stalls(struct split *split, const struct sides *sides, const double *y)
{
	bool *stalled = xcalloc(sides->nr, sizeof(*stalled));
	struct stalls stalls = stalls_find(sides, y, stalled);

	for (size_t i = 0; i < sides->nr; i++)
		split->runs[i].stalled = stalled[i];
	free(stalled);
	return stalls;
}

static void measure_cost(struct split *split, const struct sides *sides, const double *residual,
			 bool held_out)
{
	size_t first = sides->runs[BASE].nr, rest = sides->nr - first;
	struct estimate boots;

	for (size_t i = 0; i < sides->nr; i++) {
		split->runs[i].residual = residual[i];
		split->runs[i].predicted_s = split->runs[i].actual_s / exp(residual[i]);
	}
	split->cost = shift_hodges_lehmann(residual, first, residual + first, rest);
	/* The residuals of the runs that were fitted are too small to give an interval. */
	if (!held_out) {
		split->cost = estimate_point(split->cost.value);
		return;
	}
	boots = sides_boot_shift(sides, residual);
	/* Among boots that lie apart, ranks pick the middle one, which errs more than their mean. */
	if (boots.se > BOOT_EXCESS * split->cost.se)
		split->cost = estimate_move(split->cost, boots.value - split->cost.value);
	split->cost = estimate_widen(split->cost, boots);
	split->ranks = mann_whitney_test(residual, first, residual + first, rest);
	split->stalls = find_stalls(split, sides, residual);
}

static void measure_model(struct split *split, const struct sides *sides,
			  const struct overlap *overlap)
{
	const struct dataset *data = &overlap->base;
	struct residuals r;

	residuals_init(&r, sides, overlap);
	split->nr_functions = data->calls.cols;
	split->kind = r.fit.kind;
	split->nr_left_out = r.nr_left_out;
	split->r2 = r.validation.r2;
	split->residual_pct = r.validation.residual_pct;
	split->quality = r.validation.quality;
	split->constant_share = r.fit.constant_s / summary_mean(data->time_s, data->calls.rows);
	split->volume = sides_shift_boots(sides, r.fitted);
	measure_cost(split, sides, r.values, r.validation.predicted_s);
	counts_compare(&split->counts, sides, overlap, &r.fit);
	residuals_clear(&r);
}

/* Sets the split's figure, and leaves one without the boots' effect in @overall. */
static void measure_bare(struct split *split, const struct yardstick *yardstick,
			 const struct sides *bare)
{
	double *y = vector_create(bare->nr), *work = yardstick_log_work(yardstick, bare);

	for (size_t i = 0; i < bare->nr; i++)
		y[i] = log(yardstick_time_s(yardstick, bare, i)) - (work ? work[i] : 0);
	split->overall = sides_shift_robust(bare, y);
	split->bare = estimate_widen(split->overall, sides_boot_shift(bare, y));
	free(work);
	free(y);
}

/* @boots is the shift of the boots' times, which tells little where the runs scatter much. */
static struct estimate allow_for_boots(const struct split *split, struct estimate e,
				       struct estimate boots)
{
	const struct estimate *cost = &split->cost;

	if (split->quality == QUALITY_NOTHING || isnan(cost->se))
		return estimate_widen(e, boots);
	/* What boots do to the cost they do to the total, even if its noise hides that. */
	if (cost->se > cost->own_se)
		e = estimate_blur(e, sqrt(cost->se * cost->se - cost->own_se * cost->own_se), cost->df);
	if (boots.se > BOOT_EXCESS * e.se)
		e = estimate_widen(e, boots);
	return isnan(boots.se) ? e : estimate_widen(e, *cost);
}

static void measure_totals(struct split *split, const struct sides *sides, double *time_s)
{
	struct estimate total, boots, bare = split->overall;

	for (size_t i = 0; i < sides->nr; i++)
		time_s[i] = log(time_s[i]);
	total = sides_shift_robust(sides, time_s);
	if (isnan(total.value))
		return;
	boots = sides_boot_shift(sides, time_s);
	/* The bare runs are of the same boots, whose effect must count once and in full. */
	split->total = allow_for_boots(split, total, boots);
	split->overall = allow_for_boots(split, estimate_pool(total, bare), boots);
	if (sides->runs[BASE].nr < MIN_VALIDATION_RUNS)
		return;
	split->slow_runs = stalls_find(sides, time_s, NULL);
	if (split_stalls(split) == &split->slow_runs)
		find_stalls(split, sides, time_s);
}

/* Give the tables @time_s. With @work, first scale each run to the same amount of it. */
static void set_times(struct overlap *overlap, double *time_s, const double *work)
{
	size_t first = overlap->base.calls.rows;

	for (size_t i = 0; i < first + overlap->other.calls.rows; i++) {
		struct dataset *data = i < first ? &overlap->base : &overlap->other;
		size_t row = i < first ? i : i - first;
		double scale = work ? exp(-work[i]) : 1;

		time_s[i] *= scale;
		data->time_s[row] = time_s[i];
		for (size_t j = 0; j < data->calls.cols; j++)
			matrix_col(&data->calls, j)[row] *= scale;
	}
}

static void measure(struct split *split, const struct yardstick *yardstick,
		    const struct sides *sides, double *work, struct strlist *notes)
{
	double *time_s = net_times(yardstick, sides);
	struct overlap overlap;
	struct dataset data;

	dataset_init(&data, &sides->runs[BASE]);
	overlap_init(&overlap, &sides->runs[BASE], &sides->runs[NEW], data.functions,
		     data.calls.cols);
	overlap_note_missing(&overlap, "NEW", notes);
	set_times(&overlap, time_s, split->fixed_time ? work : NULL);
	list_runs(split, sides, time_s);
	if (overlap.base.calls.cols)
		measure_model(split, sides, &overlap);
	measure_totals(split, sides, time_s);
	if (work)
		split->work = sides_shift_boots(sides, work);
	overlap_clear(&overlap);
	dataset_clear(&data);
	free(time_s);
}

/* The busy functions of a tight loop are all too dear for the model runs. */
static void measure_survey(struct split *split, const struct yardstick *yardstick,
			   const struct sides *sides, struct strlist *notes)
{
	struct sides survey;
	double *work;

	yardstick_pick_runs(yardstick, &survey, sides->runs[BASE].rec, sides->runs[NEW].rec,
			    PHASE_SURVEY);
	work = work_log_amounts(&survey);
	if (work) {
		strlist_add(notes,
			    "The model runs counted no busy function, so the survey runs were judged, whose probes make them less exact.");
		measure(split, yardstick, &survey, work, notes);
	}
	free(work);
	sides_clear(&survey);
}

void split_measure(struct split *split, const struct yardstick *yardstick,
		   const struct sides *sides, const struct sides *bare, struct strlist *notes)
{
	double *work = yardstick_log_work(yardstick, sides) ?: work_log_amounts(sides);
	enum bound bound = BOUND_WORK;

	if (yardstick->reports_work)
		bound = BOUND_TIME;
	else if (!yardstick->name)
		bound = work_bound(sides);
	split->fixed_time = bound == BOUND_TIME;
	split->fixed_work = bound == BOUND_WORK;
	/* Bare runs of a set time have no counts to tell how much they did. */
	if (!split->fixed_time || yardstick->reports_work)
		measure_bare(split, yardstick, bare);
	if (work || !split->fixed_time)
		measure(split, yardstick, sides, work, notes);
	else
		measure_survey(split, yardstick, sides, notes);
	free(work);
}

const struct stalls *split_stalls(const struct split *split)
{
	bool by_time = isnan(split->stalls.p) || split->slow_runs.nr[NEW] > split->stalls.nr[NEW];

	return by_time ? &split->slow_runs : &split->stalls;
}

void split_init(struct split *split)
{
	struct estimate none = estimate_point(NAN);

	*split = (struct split){
		.cost = none, .volume = none, .total = none, .bare = none, .overall = none,
		.work = none, .ranks = { NAN, NAN }, .stalls = stalls_none(),
		.slow_runs = stalls_none(), .r2 = NAN, .residual_pct = NAN,
	};
}

void split_clear(struct split *split)
{
	free(split->counts.changes);
	free(split->runs);
	split_init(split);
}
