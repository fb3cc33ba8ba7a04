// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/markers.h"
#include "analysis/model/stepwise.h"
#include "math/summary.h"
#include "util/alloc.h"

/* The most that a count may scatter between repeats, as a part of its spread over the sweep. */
#define MAX_SCATTER 0.03
#define MIN_REPEATS 2
/* A fit trusts a count by its size. Scaled up, the cheapest settled one is as good as any. */
#define EXACTNESS 1000

/* For each of @later, add its squared difference from the first of @runs with its parameters. */
static size_t add_repeats(double *squares, const struct dataset *data, const struct runs *runs,
			  const struct runs *later)
{
	size_t repeats = 0;

	for (size_t k = 0; k < later->nr; k++) {
		const struct run *run = later->items[k];
		size_t i = 0;

		while (i < runs->nr && !run_same_params(runs->rec, runs->items[i], run))
			i++;
		if (i == runs->nr || runs->items[i] == run)
			continue;
		for (size_t j = 0; j < data->calls.cols; j++)
			squares[j] += pow(totals_calls(&run->totals, data->functions[j]) -
					  matrix_col(&data->calls, j)[i], 2);
		repeats++;
	}
	return repeats;
}

void markers_find(struct dataset *data, const struct runs *runs)
{
	struct runs slowed = runs_of_phase(runs->rec, PHASE_DILATION);
	double *squares = vector_create(data->calls.cols);
	size_t repeats = add_repeats(squares, data, runs, runs) +
			 add_repeats(squares, data, runs, &slowed);

	data->settled = xcalloc(data->calls.cols + 1, sizeof(*data->settled));
	for (size_t j = 0; repeats >= MIN_REPEATS && j < data->calls.cols; j++)
		data->settled[j] = sqrt(squares[j] / (2 * (double)repeats)) <
				   MAX_SCATTER * summary_sd(matrix_col(&data->calls, j), runs->nr);
	free(squares);
	runs_clear(&slowed);
}

/* All the calls of each run, with those that are not settled held at their mean. */
static void measure_work(double *work, const struct dataset *data)
{
	/* A fit divides by these, and a run may have no calls. */
	for (size_t i = 0; i < data->calls.rows; i++)
		work[i] = 1;
	for (size_t j = 0; j < data->calls.cols; j++) {
		double mean = dataset_mean_calls(data, j);

		for (size_t i = 0; i < data->calls.rows; i++)
			work[i] += data->settled[j] ? matrix_col(&data->calls, j)[i] : mean;
	}
}

struct columns markers_choose(const struct dataset *data, double budget_pct)
{
	struct columns settled = {}, chosen = {};
	struct dataset part;
	bool *rows;

	for (size_t j = 0; data->settled && j < data->calls.cols; j++)
		if (data->settled[j])
			columns_add(&settled, j);
	if (!settled.nr)
		return chosen;

	rows = xcalloc(data->calls.rows, sizeof(*rows));
	memset(rows, true, data->calls.rows * sizeof(*rows));
	dataset_init_part(&part, data, rows, settled.items, settled.nr);
	measure_work(part.time_s, data);
	for (size_t j = 0; j < part.calls.cols; j++)
		for (size_t i = 0; i < part.calls.rows; i++)
			matrix_col(&part.calls, j)[i] *= EXACTNESS;
	chosen = stepwise_choose(&part, &(struct limits){ budget_pct, MAX_CHOSEN }, false);
	for (size_t k = 0; k < chosen.nr; k++)
		chosen.items[k] = settled.items[chosen.items[k]];
	dataset_clear(&part);
	free(rows);
	free(settled.items);
	return chosen;
}
