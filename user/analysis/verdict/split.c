// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/api.h"
#include "analysis/runs/api.h"
#include "analysis/verdict/residuals.h"
#include "analysis/verdict/split.h"
#include "math/api.h"
#include "util/api.h"

/* A model earns its place by cutting the scatter of the times to this part, from this much. */
#define USEFUL_SCATTER 0.5
#define USEFUL_SPREAD_PCT 1
/* An error of the model that sends no reader astray. */
#define HARMLESS_ERROR 0.01
/* A cost and a volume that undo each other by this much are no two changes of the kernel. */
#define MAX_OFFSET 0.15
/* Beyond these, the runs with and without probes are not measuring one change. */
#define MAX_BARE_GAP 0.03
#define BARE_P 0.001
/* A single bare run on a side can only cast doubt, and needs less for that. */
#define DOUBT_P 0.05

static void list_runs(struct split *split, const struct run_table *sides, const double *time_s)
{
	split->nr_runs = sides->nr;
	split->runs = xcalloc(sides->nr, sizeof(*split->runs));
	for (size_t i = 0; i < sides->nr; i++)
		split->runs[i] = (struct judged_run){
			run_table_run(sides, i), run_table_side(sides, i), time_s[i],
			.predicted_s = NAN, .residual = NAN,
		};
}

static void measure_cost(struct split *split, const struct run_table *sides, double *residual,
			 bool held_out)
{
	size_t first = sides->runs[BASE].nr;
	bool *stalled = xcalloc(sides->nr, sizeof(*stalled));

	split->cost = boots_shift(sides, residual, run_table_shift_ranks);
	/* The residuals of the runs that were fitted are too small to give an interval. */
	if (held_out) {
		split->ranks = mann_whitney_test(residual, first, residual + first, sides->nr - first);
		split->stalls = stalls_find(sides, residual, stalled);
	} else {
		split->cost = estimate_point(split->cost.value);
	}
	for (size_t i = 0; i < sides->nr; i++) {
		split->runs[i].residual = residual[i];
		split->runs[i].predicted_s = split->runs[i].actual_s / exp(residual[i]);
		split->runs[i].stalled = stalled[i];
	}
	free(stalled);
}

/* What the model's weights are unsure of moves time between the cost and the volume. */
static void allow_for_extrapolation(struct split *split, struct error_part error)
{
	struct estimate *cost = &split->cost;

	split->extrapolation_se = error.se;
	split->volume = estimate_widen(split->volume, error);
	/* It is an error of the runs, as more of them shrink it. */
	*cost = estimate_of_parts(cost->value, error_sum(cost->own, error), cost->added);
}

static void measure_model(struct split *split, const struct run_table *sides,
			  const struct overlap *overlap)
{
	const struct dataset *data = &overlap->base;
	struct error_part unsure = { .df = (double)data->calls.rows - 1 };
	struct residuals r;

	residuals_init(&r, sides, overlap);
	split->modelled = true;
	split->nr_functions = data->calls.cols;
	split->kind = r.fit.kind;
	split->nr_left_out = r.nr_left_out;
	split->r2 = r.validation.r2;
	split->residual_pct = r.validation.residual_pct;
	split->spread_pct = r.validation.spread_pct;
	split->quality = r.validation.quality;
	split->constant_share = r.fit.constant_s / summary_mean(data->time_s, data->calls.rows);
	/* A forest is only fitted where BASE's runs cover NEW's. */
	if (r.fit.kind != KIND_FOREST)
		unsure.se = extrapolation_error(&r.fit, data, &overlap->other, r.fitted,
						split->residual_pct / 100);
	split->volume = boots_shift_work(sides, r.fitted);
	measure_cost(split, sides, r.values, r.validation.predicted_s);
	if (r.fit.kind != KIND_FOREST && !isnan(split->cost.se))
		allow_for_extrapolation(split, unsure);
	counts_compare(&split->counts, sides, overlap, &r.fit,
		       split->volume.p < 0.01 && fabs(split->volume.value) > 0.01);
	residuals_clear(&r);
}

static double *log_times(const struct timed_runs *runs)
{
	double *y = vector_create(runs->table.nr);

	for (size_t i = 0; i < runs->table.nr; i++)
		y[i] = log(runs->time_s[i]);
	return y;
}

static void measure_bare(struct split *split, const struct timed_runs *bare)
{
	double *y = log_times(bare);

	split->bare = boots_shift(&bare->table, y, run_table_shift_robust);
	split->overall = split->bare;
	split->bare_counts = !isnan(split->bare.se) && run_table_fewest(&bare->table) >= MIN_BARE_RUNS;
	free(y);
}

/* The bare runs are of the same boots, whose luck must count once and in full. */
static void pool_totals(struct split *split)
{
	struct estimate total = estimate_own(split->total), bare = estimate_own(split->bare);
	struct estimate gap = estimate_of_parts(bare.value - total.value, bare.own, total.own);

	split->bare_differs = gap.p < (split->bare_counts ? BARE_P : DOUBT_P) &&
			      fabs(gap.value) > MAX_BARE_GAP;
	if (!split->bare_counts || isnan(gap.se))
		split->overall = split->total;
	else if (split->bare_differs)
		split->overall = split->bare;
	else
		split->overall = estimate_widen(estimate_pool(total, bare), split->total.added);
}

static void measure_totals(struct split *split, const struct run_table *sides, double *y)
{
	struct estimate like_cost;
	bool *slow;

	split->total = boots_shift(sides, y, run_table_shift_robust);
	if (isnan(split->total.value))
		return;
	/* What boots do to the cost they do to the total, even if its noise hides that. */
	like_cost = estimate_widen(estimate_own(split->total), split->cost.added);
	if (like_cost.high > split->total.high)
		split->total = like_cost;
	pool_totals(split);
	if (sides->runs[BASE].nr < MIN_VALIDATION_RUNS)
		return;
	slow = xcalloc(sides->nr, sizeof(*slow));
	split->slow_runs = stalls_find(sides, y, slow);
	for (size_t i = 0; i < sides->nr; i++) {
		split->runs[i].slow = slow[i];
		if (split_stalls(split) == &split->slow_runs)
			split->runs[i].stalled = slow[i];
	}
	free(slow);
}

/* Give the tables @time_s. With @work, scale each run's counts to the same amount of it. */
static void set_times(struct overlap *overlap, const double *time_s, const double *work)
{
	size_t first = overlap->base.calls.rows;

	for (size_t i = 0; i < first + overlap->other.calls.rows; i++) {
		struct dataset *data = i < first ? &overlap->base : &overlap->other;
		size_t row = i < first ? i : i - first;

		if (work)
			dataset_scale_row(data, row, exp(-work[i]));
		data->time_s[row] = time_s[i];
	}
}

static void measure_probed(struct split *split, const struct timed_runs *runs,
			   struct strlist *notes)
{
	const struct run_table *sides = &runs->table;
	double *y = log_times(runs);
	struct overlap overlap;
	struct dataset data;

	dataset_init(&data, &sides->runs[BASE]);
	overlap_init(&overlap, &sides->runs[BASE], &sides->runs[NEW], data.functions,
		     data.calls.cols);
	overlap_note_missing(&overlap, "NEW", notes);
	set_times(&overlap, runs->time_s, split->fixed_time ? runs->log_work : NULL);
	list_runs(split, sides, runs->time_s);
	if (overlap.base.calls.cols)
		measure_model(split, sides, &overlap);
	measure_totals(split, sides, y);
	if (runs->log_work) {
		memcpy(y, runs->log_work, sides->nr * sizeof(*y));
		split->work = boots_shift_work(sides, y);
	}
	overlap_clear(&overlap);
	dataset_clear(&data);
	free(y);
}

void split_measure(struct split *split, const struct compared_runs *runs, struct strlist *notes)
{
	split->fixed_time = runs->bound == BOUND_TIME;
	split->fixed_work = runs->bound == BOUND_WORK;
	/* The time of a run that lasts a set time says nothing without its work. */
	if (!split->fixed_time || runs->bare.log_work)
		measure_bare(split, &runs->bare);
	if (!split->fixed_time || runs->probed.log_work)
		measure_probed(split, &runs->probed, notes);
}

bool split_extrapolates(const struct split *split)
{
	return split->extrapolation_se > fmax(HARMLESS_ERROR, split->total.own.se);
}

const char *split_model_flaw(const struct split *split)
{
	/* How much of the cost the volume undoes. */
	double offset = split->cost.value * split->volume.value < 0 ?
			fmin(fabs(split->cost.value), fabs(split->volume.value)) : 0;

	if (!split->nr_functions)
		return "the two sides counted no function in common, so there are only the times";
	if (split->quality == QUALITY_UNKNOWN)
		return "BASE has too few runs to test a model, so there are only the times";
	if (split->spread_pct < USEFUL_SPREAD_PCT)
		return "BASE's times hardly vary, so no model is needed";
	if (split->quality == QUALITY_NOTHING)
		return "the counts explain nothing of BASE's times, so there are only the times";
	if (split->residual_pct > USEFUL_SCATTER * split->spread_pct)
		return "the counts explain too little of BASE's times to improve on them";
	if (split_extrapolates(split))
		return "NEW's mix of calls is unlike any in BASE, so the model does not hold for it";
	if (offset > MAX_OFFSET)
		return "the model's functions stand for other work in NEW, so it does not hold there";
	/* A sweep's times lie far apart, and yet may repeat well at equal parameters. */
	if (offset > HARMLESS_ERROR && split->cost.own.se > split->total.own.se)
		return "the times at equal parameters are more exact than the model";
	return NULL;
}

void split_drop_model(struct split *split, const char *why)
{
	split->no_model = why;
	split->modelled = false;
	split->cost = estimate_point(NAN);
	split->volume = estimate_point(NAN);
	split->ranks = (struct mann_whitney){ NAN, NAN };
	split->stalls = stalls_none();
	for (struct judged_run *run = split->runs; run < split->runs + split->nr_runs; run++) {
		run->predicted_s = NAN;
		run->residual = NAN;
		run->stalled = run->slow;
	}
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
