// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/work.h"
#include "math/api.h"
#include "util/api.h"

/* Fewer calls than these, in a run and in a second, may be the machine's background. */
#define BUSY_CALLS 100
#define BUSY_RATE 100
/* Times that agree within this may have been set. */
#define SET_TIME 0.01
/* The work has to move this many times more than they do. */
#define WORK_OVER_TIME 4
#define STEADY_WORK 0.03

struct busy work_find_busy(const struct run_table *sides)
{
	const struct recording *base = sides->runs[BASE].rec, *new = sides->runs[NEW].rec;
	double least = fmax(BUSY_CALLS, BUSY_RATE * runs_mean(&sides->runs[BASE], run_time_s));
	bool *probed[NR_SIDES];
	struct busy busy = {};

	if (!run_table_fewest(sides))
		return busy;
	probed[BASE] = runs_probed(&sides->runs[BASE]);
	probed[NEW] = runs_probed(&sides->runs[NEW]);
	busy.calls = runs_mean_calls(&sides->runs[BASE]);
	for (uint32_t f = 0; f < base->nr_functions; f++) {
		int match = busy.calls[f] >= least ? recording_match_function(new, base, f) : -1;

		if (match < 0 || !probed[BASE][f] || !probed[NEW][match] ||
		    (base->functions[f].flags & FUNCTION_TIME_DRIVEN))
			continue;
		busy.calls[busy.nr] = busy.calls[f];
		busy.functions = xreallocarray(busy.functions, busy.nr + 1, sizeof(*busy.functions));
		busy.functions[busy.nr][BASE] = (int)f;
		busy.functions[busy.nr++][NEW] = match;
	}
	free(probed[BASE]);
	free(probed[NEW]);
	return busy;
}

void busy_clear(struct busy *busy)
{
	free(busy->functions);
	free(busy->calls);
}

double *work_log_amounts(const struct run_table *sides)
{
	struct busy busy = work_find_busy(sides);
	struct matrix ratios = matrix_create(busy.nr, sides->nr);
	double *weight = vector_create(busy.nr), *work = busy.nr ? vector_create(sides->nr) : NULL;

	for (size_t k = 0; k < busy.nr; k++) {
		double *y = run_table_log_calls(sides, busy.functions[k]);

		for (size_t i = 0; i < sides->nr; i++)
			matrix_col(&ratios, i)[k] = y[i] - log(busy.calls[k]);
		weight[k] = sqrt(busy.calls[k]);
		free(y);
	}
	for (size_t i = 0; work && i < sides->nr; i++)
		work[i] = summary_weighted_quantile(matrix_col(&ratios, i), weight, busy.nr, 0.5);
	free(weight);
	matrix_destroy(&ratios);
	busy_clear(&busy);
	return work;
}

double work_log_ratio(const struct run_table *sides)
{
	double *work = work_log_amounts(sides), ratio = work ? run_table_shift(sides, work).value : 0;

	free(work);
	return isnan(ratio) ? 0 : ratio;
}

struct changes {
	struct estimate time;
	struct estimate work;
};

static struct changes measure_changes(const struct run_table *sides)
{
	double *times = run_table_log_times(sides), *work = work_log_amounts(sides);
	struct changes r = { run_table_shift(sides, times),
			      work ? run_table_shift(sides, work) : estimate_point(NAN) };

	free(work);
	free(times);
	return r;
}

/* Dilation is an experiment on just this: slowed, a run takes longer or does less. */
static struct changes dilation_changes(const struct recording *rec)
{
	struct changes r;
	struct run_table sides;

	run_table_init(&sides, runs_of_phase(rec, PHASE_SURVEY), runs_slowed(rec));
	r = measure_changes(&sides);
	run_table_clear(&sides);
	return r;
}

double work_slowed_log_time(const struct recording *rec)
{
	return dilation_changes(rec).time.value;
}

static bool looks_set(const struct run_table *sides)
{
	struct changes r = measure_changes(sides);
	double time_sd = run_table_run_sd(sides, r.time), work_sd = run_table_run_sd(sides, r.work);
	/* Counts that scatter may be the scheduler's, so they need closer times to persuade. */
	double within = work_sd < STEADY_WORK ? SET_TIME : SET_TIME / 2;

	if (!(time_sd < within && fabs(r.time.value) < within))
		return false;
	if (work_sd > fmax(SET_TIME, WORK_OVER_TIME * time_sd))
		return true;
	return r.work.p < 0.01 &&
	       fabs(r.work.value) > fmax(SET_TIME, WORK_OVER_TIME * fabs(r.time.value));
}

enum bound work_bound(const struct run_table *sides)
{
	struct changes r = dilation_changes(sides->runs[BASE].rec);

	if (r.work.value < log(0.8) && r.time.value < -r.work.value / WORK_OVER_TIME)
		return BOUND_TIME;
	if (r.time.value > log(1.1) || (r.time.low > SET_TIME && !(r.work.high < -r.time.value)))
		return BOUND_WORK;
	return looks_set(sides) ? BOUND_TIME : BOUND_UNKNOWN;
}
