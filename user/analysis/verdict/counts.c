// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/api.h"
#include "analysis/verdict/counts.h"
#include "math/api.h"
#include "util/api.h"

#define COUNT_FDR 0.01
#define MIN_COUNT_CHANGE 0.01
/* A change of fewer calls than this, and than this part of all that were counted, is not shown. */
#define NOTABLE_CALLS 100
#define NOTABLE_SHARE 0.02
#define STEADY_SD 0.01
#define STEADY_CALLS 100

static int by_size(const void *a, const void *b)
{
	double x = fabs(((const struct count_change *)a)->change.value);
	double y = fabs(((const struct count_change *)b)->change.value);

	return (x < y) - (x > y);
}

static struct count_change count_change(const struct run_table *sides,
					const struct overlap *overlap, size_t col)
{
	const double *base = matrix_col(&overlap->base.calls, col);
	const double *new = matrix_col(&overlap->other.calls, col);
	size_t first = sides->runs[BASE].nr;
	double *y = vector_create(sides->nr);
	struct count_change c = {
		.name = sides->runs[BASE].rec->functions[overlap->base.functions[col]].name,
		.calls = { dataset_mean_calls(&overlap->base, col),
			   dataset_mean_calls(&overlap->other, col) },
	};

	for (size_t i = 0; i < sides->nr; i++)
		y[i] = log(fmax(0.5, i < first ? base[i] : new[i - first]));
	c.change = boots_shift_work(sides, y);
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

void counts_compare(struct counts *counts, const struct run_table *sides,
		    const struct overlap *overlap, const struct fit *fit, bool volume_moved)
{
	size_t cols = overlap->base.calls.cols, nr_steady = 0, nr_moved = 0;
	struct count_change *all = xcalloc(cols, sizeof(*all));
	double *p = vector_create(cols), cutoff, calls = 0;

	for (size_t j = 0; j < cols; j++) {
		all[j] = count_change(sides, overlap, j);
		p[j] = volume_moved ? all[j].change.p : boots_count_p(sides, all[j].change);
		calls += all[j].calls[BASE];
	}
	cutoff = fdr_cutoff(p, cols, COUNT_FDR);
	for (size_t j = 0; j < cols; j++) {
		struct count_change c = all[j];
		bool moved = p[j] <= cutoff && fabs(c.change.value) >= MIN_COUNT_CHANGE;

		if (moved && c.calls[BASE] * fabs(expm1(c.change.value)) >=
			     fmin(NOTABLE_CALLS, NOTABLE_SHARE * calls))
			all[counts->nr_changes++] = c;
		if (c.calls[BASE] < STEADY_CALLS ||
		    !(run_table_run_sd(sides, estimate_own(c.change)) < STEADY_SD))
			continue;
		nr_steady++;
		nr_moved += moved;
		if (moved)
			counts->steady_volume += time_share(fit, &overlap->base, j) *
						expm1(c.change.value);
	}
	counts->steady_work = nr_steady && !nr_moved;
	counts->changes = all;
	qsort(all, counts->nr_changes, sizeof(*all), by_size);
	free(p);
}
