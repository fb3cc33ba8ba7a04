// SPDX-License-Identifier: GPL-2.0
/*
 * A kernel that got faster drops some of a workload's calls, and keeps those that mark its
 * work, such as its system calls. A workload that quits drops them all, and is over sooner.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/api.h"
#include "analysis/verdict/early_exit.h"
#include "math/api.h"
#include "recording/api.h"
#include "util/api.h"

/* Functions that have this part of the calls show that the work was done, if they kept theirs. */
#define KEPT_SHARE 0.15
/* A run is short of work below this part of BASE's calls, and of time below this of its time. */
#define FEW_CALLS 0.75
#define SHORT_TIME 0.9
/* And both are this many MADs below those of BASE's runs. */
#define SHORT_MADS 4
/* With less than this part of NEW's calls, it is BASE that seems not to have done its work. */
#define BASE_EXIT_SHARE 0.25

/* Of the second recording of two. */
struct early_exits {
	size_t nr;
	size_t runs;		/* that could be told */
	double calls_share;	/* that such a run made of BASE's; NAN if it shows by its score */
};

/* Turn @y into its distance from BASE's median at equal parameters, or NAN if there is none. */
static void centre_on_base(const struct run_table *sides, double *y)
{
	double *values = vector_create(sides->nr), *median = vector_create(sides->nr_groups);
	/* Runs that cannot be paired are one group, once the regression has taken its part. */
	bool paired = !sides->covariates.cols || isnan(run_table_shift_robust(sides, y).value);

	for (size_t group = 0; group < (paired ? sides->nr_groups : 1); group++) {
		size_t nr = 0;

		for (size_t i = 0; i < sides->runs[BASE].nr; i++)
			if (!paired || sides->group[i] == group)
				values[nr++] = y[i];
		median[group] = summary_median(values, nr);
	}
	for (size_t i = 0; i < sides->nr; i++)
		y[i] -= median[paired ? sides->group[i] : 0];
	free(median);
	free(values);
}

/* Each run's calls over BASE's, as logs: of those that kept most, and of all. For free(). */
static double *calls_kept(const struct run_table *sides, const struct busy *busy)
{
	double *kept = vector_create(2 * sides->nr), *all = kept + sides->nr;
	struct matrix ratios = matrix_create(busy->nr, sides->nr);
	double calls = 0;

	for (size_t k = 0; k < busy->nr; k++) {
		double *y = run_table_log_calls(sides, busy->functions[k]);

		centre_on_base(sides, y);
		for (size_t i = 0; i < sides->nr; i++) {
			matrix_col(&ratios, i)[k] = y[i];
			all[i] += busy->calls[k] * exp(y[i]);
		}
		calls += busy->calls[k];
		free(y);
	}
	for (size_t i = 0; i < sides->nr; i++) {
		all[i] = log(all[i] / calls);
		kept[i] = isnan(all[i]) ? NAN :
			  summary_weighted_quantile(matrix_col(&ratios, i), busy->calls, busy->nr,
						    1 - KEPT_SHARE);
	}
	matrix_destroy(&ratios);
	return kept;
}

/* A workload that has always done so now and then is no news. */
static struct early_exits beyond_base(const struct run_table *sides, const size_t nr[NR_SIDES],
				      double calls_share)
{
	bool more = nr[NEW] * sides->runs[BASE].nr > 2 * nr[BASE] * sides->runs[NEW].nr;

	return (struct early_exits){ more ? nr[NEW] : 0, sides->runs[NEW].nr, calls_share };
}

static struct early_exits by_calls(const struct run_table *sides, const struct busy *busy)
{
	double *kept = calls_kept(sides, busy), *times = run_table_log_times(sides), share = 0;
	size_t nr[NR_SIDES] = {};
	double few, brief;

	centre_on_base(sides, times);
	few = -outlier_fence(kept, sides->runs[BASE].nr, SHORT_MADS, -log(FEW_CALLS)).margin;
	brief = -outlier_fence(times, sides->runs[BASE].nr, SHORT_MADS, -log(SHORT_TIME)).margin;
	for (size_t i = 0; i < sides->nr; i++) {
		if (!(kept[i] < few && times[i] < brief))
			continue;
		nr[run_table_side(sides, i)]++;
		share += run_table_side(sides, i) == NEW ? exp(kept[sides->nr + i]) : 0;
	}
	free(times);
	free(kept);
	return beyond_base(sides, nr, share / (double)nr[NEW]);
}

/* A benchmark prints its score last. A table may simply lack the column. */
static struct early_exits by_score(const struct run_table *sides)
{
	const struct recording *base = sides->runs[BASE].rec, *new = sides->runs[NEW].rec;
	int metric[NR_SIDES] = { metric_main(base) };
	size_t nr[NR_SIDES] = {};

	if (metric[BASE] < 0)
		return (struct early_exits){};
	metric[NEW] = strlist_find(&new->metric_names, base->metric_names.items[metric[BASE]]);
	for (size_t i = 0; i < sides->nr && (metric[NEW] >= 0 || new->recipe.command.nr); i++) {
		enum side side = run_table_side(sides, i);

		nr[side] += !run_has_metric(run_table_run(sides, i), &metric[side]);
	}
	return beyond_base(sides, nr, NAN);
}

/* Where the survey shows that the work was done, what lost calls there marks no work. */
static void drop_changed(struct busy *busy, const struct run_table *survey)
{
	size_t nr = 0;

	for (size_t k = 0; k < busy->nr; k++) {
		double *y = run_table_log_calls(survey, busy->functions[k]);

		if (!(run_table_shift(survey, y).value < log(FEW_CALLS) / 2)) {
			busy->functions[nr][BASE] = busy->functions[k][BASE];
			busy->functions[nr][NEW] = busy->functions[k][NEW];
			busy->calls[nr++] = busy->calls[k];
		}
		free(y);
	}
	busy->nr = nr;
}

static struct early_exits find_in(const struct run_table *sides, const struct run_table *survey)
{
	struct busy busy = work_find_busy(sides);
	struct early_exits found = {};

	if (survey && run_table_fewest(survey))
		drop_changed(&busy, survey);
	if (busy.nr)
		found = by_calls(sides, &busy);
	busy_clear(&busy);
	return found.nr ? found : by_score(sides);
}

static struct early_exits find(const struct recording *base, const struct recording *new)
{
	struct early_exits in_survey, found;
	struct run_table survey, model;

	run_table_init_phase(&survey, base, new, PHASE_SURVEY);
	run_table_init_phase(&model, base, new, PHASE_MODEL);
	in_survey = find_in(&survey, NULL);
	found = find_in(&model, in_survey.nr ? NULL : &survey);
	run_table_clear(&model);
	run_table_clear(&survey);
	return found.nr ? found : in_survey;
}

char *early_exits_describe(const struct recording *base, const struct recording *new)
{
	struct early_exits found = find(base, new);

	/* The regression that this gives stands, as NEW may truly make that many more calls. */
	if (!found.nr) {
		found = find(new, base);
		if (!found.nr || !(found.calls_share < BASE_EXIT_SHARE))
			return NULL;
		return xasprintf("The workload made %.0f%% fewer calls in %zu of BASE's %zu runs than in NEW's, so it may have exited early there.",
				 100 * (1 - found.calls_share), found.nr, found.runs);
	}
	if (isnan(found.calls_share))
		return xasprintf("The workload printed no score in %zu of NEW's %zu runs, so it seems to have exited early. See its output with --show-output.",
				 found.nr, found.runs);
	return xasprintf("The workload made %.0f%% fewer calls in %zu of NEW's %zu runs, so it seems to have exited early. See its output with --show-output.",
			 100 * (1 - found.calls_share), found.nr, found.runs);
}
