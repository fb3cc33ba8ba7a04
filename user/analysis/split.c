// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/overlap.h"
#include "analysis/split.h"
#include "analysis/work.h"
#include "math/distribution.h"
#include "math/fdr.h"
#include "math/shift.h"
#include "math/summary.h"
#include "util/alloc.h"

/* Up to this many functions are all kept: one that BASE did not need may be what NEW changed. */
#define MAX_UNPRUNED 32
/* Boots count in the volume and the total once they scatter this much more than runs imply. */
#define BOOT_EXCESS 1.5
#define COUNT_FDR 0.01
#define MIN_COUNT_CHANGE 0.01
#define STEADY_SD 0.01
#define STEADY_CALLS 100
/* A stall is this many MADs above the median residual, and at least this large. */
#define STALL_MADS 5
#define MIN_STALL 0.05

/* Make the interval of @e at least as wide as that of @other. */
static struct estimate widened(struct estimate e, struct estimate other)
{
	struct estimate wide = estimate_t(e.value, other.se, other.df);

	if (!(wide.high - wide.low > e.high - e.low))
		return e;
	wide.low = fmin(wide.low, e.low);
	wide.high = fmax(wide.high, e.high);
	return wide;
}

/* Spoils @y. */
static struct estimate shift_over_boots(const struct sides *sides, double *y)
{
	struct estimate e = sides_shift(sides, y), boots;

	if (isnan(e.value))
		return e;
	sides_adjust(sides, y, e.value);
	boots = sides_boot_shift(sides, y);
	return boots.se > BOOT_EXCESS * e.se ? widened(e, boots) : e;
}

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
	split->volume = shift_over_boots(sides, predicted);
	split->cost = shift_hodges_lehmann(residual, first, residual + first, sides->nr - first);
	if (held_out_s) {
		split->cost = widened(split->cost, sides_boot_shift(sides, residual));
		find_stalls(&split->stalls, sides, residual);
	} else {
		/* The residuals of the runs that were fitted are too small to give an interval. */
		split->cost = estimate_point(split->cost.value);
	}
	free(predicted);
}

static int by_size(const void *a, const void *b)
{
	double x = fabs(((const struct count_change *)a)->change.value);
	double y = fabs(((const struct count_change *)b)->change.value);

	return (x < y) - (x > y);
}

static struct count_change count_change(const struct sides *sides, const struct overlap *overlap,
					size_t col)
{
	int function[] = { (int)overlap->base.functions[col], (int)overlap->other.functions[col] };
	double *y = sides_log_calls(sides, function);
	struct count_change c = {
		.name = sides->runs[BASE].rec->functions[function[BASE]].name,
		.calls = { dataset_mean_calls(&overlap->base, col),
			   dataset_mean_calls(&overlap->other, col) },
		.change = shift_over_boots(sides, y),
	};

	free(y);
	return c;
}

/* The part of a mean run's time that the model gives to a column. */
static double time_share(const struct fit *fit, const struct dataset *data, size_t col)
{
	for (size_t k = 0; k < fit->columns.nr; k++)
		if (fit->columns.items[k] == col)
			return fit->call_s[k] * dataset_mean_calls(data, col) /
			       summary_mean(data->time_s, data->calls.rows);
	return 0;
}

static void compare_counts(struct split *split, const struct sides *sides,
			   const struct overlap *overlap, const struct fit *fit)
{
	size_t cols = overlap->base.calls.cols, nr_steady = 0, nr_moved = 0;
	struct count_change *all = xcalloc(cols, sizeof(*all));
	double *p = vector_create(cols), cutoff;

	for (size_t j = 0; j < cols; j++) {
		all[j] = count_change(sides, overlap, j);
		p[j] = all[j].change.p;
	}
	cutoff = fdr_cutoff(p, cols, COUNT_FDR);
	for (size_t j = 0; j < cols; j++) {
		struct count_change c = all[j];
		bool moved = p[j] <= cutoff && fabs(c.change.value) >= MIN_COUNT_CHANGE;

		if (moved)
			all[split->nr_changes++] = c;
		if (c.calls[BASE] < STEADY_CALLS || !(sides_run_sd(sides, c.change) < STEADY_SD))
			continue;
		nr_steady++;
		nr_moved += moved;
		if (moved)
			split->steady_volume += time_share(fit, &overlap->base, j) *
						expm1(c.change.value);
	}
	split->steady_work = nr_steady && !nr_moved;
	split->changes = all;
	qsort(all, split->nr_changes, sizeof(*all), by_size);
	free(p);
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
	compare_counts(split, sides, overlap, &fit);
	fit_clear(&fit);
	validation_clear(&v);
}

/* Returns false if no function is busy enough to stand for the work. */
static bool measure_per_work(struct split *split, const struct sides *sides)
{
	double *work = work_log_amounts(sides), *y;
	struct estimate cost;

	if (!work)
		return false;
	y = net_times(sides);
	for (size_t i = 0; i < sides->nr; i++)
		y[i] = log(y[i]) - work[i];
	cost = shift_over_boots(sides, y);
	split->work = shift_over_boots(sides, work);
	if (split->fixed_time) {
		split->cost = widened(cost, sides_boot_shift(sides, y));
		split->volume = split->work;
	}
	free(y);
	free(work);
	return true;
}

static void measure_work(struct split *split, const struct sides *sides, struct strlist *notes)
{
	struct sides survey;

	split->fixed_time = work_time_is_fixed(sides);
	if (measure_per_work(split, sides))
		return;
	/* The busy functions of a tight loop are all too dear for the model runs. */
	sides_init_phase(&survey, sides->runs[BASE].rec, sides->runs[NEW].rec, PHASE_SURVEY);
	if (split->fixed_time && measure_per_work(split, &survey))
		strlist_add(notes,
			    "The model runs counted no busy function, so the work was taken from the survey runs, whose probes make it less exact.");
	else if (split->fixed_time)
		split->cost = estimate_point(NAN);
	sides_clear(&survey);
}

static void measure_totals(struct split *split, const struct sides *sides,
			   const struct sides *bare, double *time_s)
{
	double *y = sides_log_times(bare);

	for (size_t i = 0; i < sides->nr; i++)
		time_s[i] = log(time_s[i]);
	split->total = shift_over_boots(sides, time_s);
	split->bare = shift_over_boots(bare, y);
	split->overall = estimate_pool(split->total, split->bare);
	/* What boots do to the cost they do to the total, even if its noise hides that. */
	if (sides_count_boots(sides, BASE) + sides_count_boots(sides, NEW) > 2 &&
	    split->quality != QUALITY_NOTHING) {
		split->total = widened(split->total, split->cost);
		split->overall = widened(split->overall, split->cost);
	} else {
		split->total = widened(split->total, sides_boot_shift(sides, time_s));
		split->overall = widened(split->overall, sides_boot_shift(sides, time_s));
	}
	free(y);
}

void split_measure(struct split *split, const struct sides *sides, const struct sides *bare,
		   struct strlist *notes)
{
	size_t first = sides->runs[BASE].nr;
	double *time_s = net_times(sides);
	struct overlap overlap;
	struct dataset data;

	dataset_init(&data, &sides->runs[BASE]);
	overlap_init(&overlap, &sides->runs[BASE], &sides->runs[NEW], data.functions,
		     data.calls.cols);
	for (size_t i = 0; i < sides->nr; i++)
		*(i < first ? &overlap.base.time_s[i] : &overlap.other.time_s[i - first]) = time_s[i];
	overlap_note_missing(&overlap, "NEW", notes);
	if (overlap.base.calls.cols)
		measure_model(split, sides, &overlap);
	measure_totals(split, sides, bare, time_s);
	measure_work(split, sides, notes);
	overlap_clear(&overlap);
	dataset_clear(&data);
	free(time_s);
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
	free(split->changes);
	split_init(split);
}
