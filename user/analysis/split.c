// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/split.h"
#include "analysis/work.h"
#include "math/distribution.h"
#include "math/shift.h"
#include "math/summary.h"

/* Up to this many functions are all kept: one that BASE did not need may be what NEW changed. */
#define MAX_UNPRUNED 32
/* A stall is this many MADs above the median residual, and at least this large. */
#define STALL_MADS 5
#define MIN_STALL 0.05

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
static double *net_times(const struct sides *sides)
{
	double price = mean_probe_ns(&sides->runs[BASE]) / mean_probe_ns(&sides->runs[NEW]);
	double *time_s = vector_create(sides->nr);

	for (size_t i = 0; i < sides->nr; i++) {
		struct run run = *sides_run(sides, i);

		if (!isfinite(price))
			run.probe_s = NAN;
		else if (sides_side(sides, i) == NEW)
			run.probe_s *= price;
		time_s[i] = run_net_time_s(&run);
	}
	return time_s;
}

static void find_stalls(struct stalls *stalls, const struct sides *sides, const double *residual)
{
	size_t n[] = { sides->runs[BASE].nr, sides->runs[NEW].nr };
	const double *r[] = { residual, residual + n[BASE] };
	double margin = fmax(MIN_STALL, STALL_MADS * summary_mad(r[BASE], n[BASE]));

	for (enum side side = BASE; side < NR_SIDES; side++) {
		double limit = summary_median(r[side], n[side]) + margin;

		for (size_t i = 0; i < n[side]; i++)
			stalls->nr[side] += r[side][i] > limit;
	}
	stalls->p = fisher_tail(stalls->nr[BASE], n[BASE], stalls->nr[NEW], n[NEW]);
	stalls->cost = shift_welch(r[BASE], n[BASE], r[NEW], n[NEW]);
}

static struct strategy validate(struct validation *v, const struct dataset *data)
{
	struct strategy all = { METHOD_ALL, INFINITY }, few = { METHOD_STEPWISE, INFINITY };
	struct validation pruned;

	validation_init(v, data, &all);
	if (data->calls.cols <= MAX_UNPRUNED)
		return all;
	validation_init(&pruned, data, &few);
	if (!(pruned.residual_pct < v->residual_pct)) {
		validation_clear(&pruned);
		return all;
	}
	validation_clear(v);
	*v = pruned;
	return few;
}

static void apply_model(struct split *split, const struct sides *sides,
			const struct overlap *overlap, const struct fit *fit,
			const double *held_out_s)
{
	size_t first = sides->runs[BASE].nr;
	double *predicted = vector_create(2 * sides->nr), *residual = predicted + sides->nr;

	for (size_t i = 0; i < sides->nr; i++) {
		const struct dataset *data = i < first ? &overlap->base : &overlap->other;
		size_t row = i < first ? i : i - first;

		predicted[i] = log(fit_predict(fit, data, row));
		residual[i] = log(data->time_s[row]) -
			      (i < first && held_out_s ? log(held_out_s[i]) : predicted[i]);
	}
	split->volume = sides_shift_boots(sides, predicted);
	split->cost = shift_hodges_lehmann(residual, first, residual + first, sides->nr - first);
	if (held_out_s) {
		split->cost = estimate_widen(split->cost, sides_boot_shift(sides, residual));
		find_stalls(&split->stalls, sides, residual);
	} else {
		/* The residuals of the runs that were fitted are too small to give an interval. */
		split->cost = estimate_point(split->cost.value);
	}
	free(predicted);
}

static void measure_model(struct split *split, const struct sides *sides,
			  const struct overlap *overlap)
{
	const struct dataset *data = &overlap->base;
	struct validation v;
	struct strategy strategy = validate(&v, data);
	struct fit fit;

	fit_init(&fit, data, strategy_choose(&strategy, data));
	split->nr_functions = data->calls.cols;
	split->r2 = v.r2;
	split->residual_pct = v.residual_pct;
	split->quality = v.quality;
	split->constant_share = fit.constant_s / summary_mean(data->time_s, data->calls.rows);
	apply_model(split, sides, overlap, &fit, v.predicted_s);
	counts_compare(&split->counts, sides, overlap, &fit);
	fit_clear(&fit);
	validation_clear(&v);
}

static void measure_totals(struct split *split, const struct sides *sides,
			   const struct sides *bare, double *time_s)
{
	bool boots = sides_count_boots(sides, BASE) + sides_count_boots(sides, NEW) > 2;
	double *y = sides_log_times(bare);
	struct estimate drift = split->cost;

	for (size_t i = 0; i < sides->nr; i++)
		time_s[i] = log(time_s[i]);
	split->total = sides_shift_boots(sides, time_s);
	/* Bare runs of a set time do not tell how much they did. */
	if (!split->fixed_time)
		split->bare = sides_shift_boots(bare, y);
	split->overall = estimate_pool(split->total, split->bare);
	/* What boots do to the cost they do to the total, even if its noise hides that. */
	if (!boots || split->quality == QUALITY_NOTHING || isnan(drift.se))
		drift = sides_boot_shift(sides, time_s);
	split->total = estimate_widen(split->total, drift);
	split->overall = estimate_widen(split->overall, drift);
	free(y);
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

static void measure(struct split *split, const struct sides *sides, const struct sides *bare,
		    double *work, struct strlist *notes)
{
	double *time_s = net_times(sides);
	struct overlap overlap;
	struct dataset data;

	dataset_init(&data, &sides->runs[BASE]);
	overlap_init(&overlap, &sides->runs[BASE], &sides->runs[NEW], data.functions,
		     data.calls.cols);
	overlap_note_missing(&overlap, "NEW", notes);
	set_times(&overlap, time_s, split->fixed_time ? work : NULL);
	if (overlap.base.calls.cols)
		measure_model(split, sides, &overlap);
	measure_totals(split, sides, bare, time_s);
	if (work)
		split->work = sides_shift_boots(sides, work);
	overlap_clear(&overlap);
	dataset_clear(&data);
	free(time_s);
}

/* The busy functions of a tight loop are all too dear for the model runs. */
static void measure_survey(struct split *split, const struct sides *sides,
			   const struct sides *bare, struct strlist *notes)
{
	struct sides survey;
	double *work;

	sides_init_phase(&survey, sides->runs[BASE].rec, sides->runs[NEW].rec, PHASE_SURVEY);
	work = work_log_amounts(&survey);
	if (work) {
		strlist_add(notes,
			    "The model runs counted no busy function, so the survey runs were judged, whose probes make them less exact.");
		measure(split, &survey, bare, work, notes);
	}
	free(work);
	sides_clear(&survey);
}

void split_measure(struct split *split, const struct sides *sides, const struct sides *bare,
		   struct strlist *notes)
{
	double *work = work_log_amounts(sides);
	enum bound bound = work_bound(sides);

	split->fixed_time = bound == BOUND_TIME;
	split->fixed_work = bound == BOUND_WORK;
	if (work || !split->fixed_time)
		measure(split, sides, bare, work, notes);
	else
		measure_survey(split, sides, bare, notes);
	free(work);
}

void split_init(struct split *split)
{
	struct estimate none = estimate_point(NAN);

	*split = (struct split){
		.cost = none, .volume = none, .total = none, .bare = none, .overall = none,
		.work = none, .stalls = { .p = NAN, .cost = none }, .r2 = NAN, .residual_pct = NAN,
	};
}

void split_clear(struct split *split)
{
	free(split->counts.changes);
	split_init(split);
}
