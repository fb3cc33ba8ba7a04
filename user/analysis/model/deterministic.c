// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/deterministic.h"
#include "analysis/model/stepwise.h"
#include "math/api.h"
#include "util/api.h"

/* The most that a count may scatter between repeats, as a part of its spread over the sweep. */
#define MAX_SCATTER 0.03
#define MIN_REPEATS 2
/* A fit trusts a count by its size. Scaled up, the cheapest of these is as good as any. */
#define EXACTNESS 1000

/* For each of @later, add its squared difference from the first of @runs with its parameters. */
static size_t add_repeats(double *squares, const struct dataset *data, const struct runs *runs,
			  const struct runs *later)
{
	size_t repeats = 0;

	for (size_t k = 0; k < later->nr; k++) {
		const struct run *run = later->items[k];
		struct runs like = runs_like(runs, run);
		const struct run *first = like.nr ? like.items[0] : run;

		runs_clear(&like);
		if (first == run)
			continue;
		for (size_t j = 0; j < data->calls.cols; j++)
			squares[j] += pow(totals_calls(&run->totals, data->functions[j]) -
					  totals_calls(&first->totals, data->functions[j]), 2);
		repeats++;
	}
	return repeats;
}

void deterministic_find(struct dataset *data, const struct runs *runs)
{
	struct runs slowed = runs_slowed(runs->rec);
	double *squares = vector_create(data->calls.cols);
	size_t repeats = add_repeats(squares, data, runs, runs) +
			 add_repeats(squares, data, runs, &slowed);

	data->deterministic = xcalloc(data->calls.cols + 1, sizeof(*data->deterministic));
	for (size_t j = 0; repeats >= MIN_REPEATS && j < data->calls.cols; j++)
		data->deterministic[j] = sqrt(squares[j] / (2 * (double)repeats)) <
			MAX_SCATTER * summary_sd(matrix_col(&data->calls, j), runs->nr);
	free(squares);
	runs_clear(&slowed);
}

/* All the calls of each run, with those that are not deterministic held at their mean. */
static void measure_work(double *work, const struct dataset *data)
{
	/* A fit divides by these, and a run may have no calls. */
	for (size_t i = 0; i < data->calls.rows; i++)
		work[i] = 1;
	for (size_t j = 0; j < data->calls.cols; j++) {
		double mean = dataset_mean_calls(data, j);

		for (size_t i = 0; i < data->calls.rows; i++)
			work[i] += data->deterministic[j] ? matrix_col(&data->calls, j)[i] : mean;
	}
}

struct columns deterministic_choose(const struct dataset *data, double budget_pct)
{
	struct columns usable = {}, chosen = {};
	struct dataset part;

	for (size_t j = 0; data->deterministic && j < data->calls.cols; j++)
		if (data->deterministic[j])
			columns_add(&usable, j);
	if (!usable.nr)
		return chosen;

	dataset_init_part(&part, data, NULL, usable.items, usable.nr);
	measure_work(part.time_s, data);
	for (size_t j = 0; j < part.calls.cols; j++)
		for (size_t i = 0; i < part.calls.rows; i++)
			matrix_col(&part.calls, j)[i] *= EXACTNESS;
	chosen = stepwise_choose(&part, &(struct limits){ budget_pct, MAX_CHOSEN }, false);
	for (size_t k = 0; k < chosen.nr; k++)
		chosen.items[k] = usable.items[chosen.items[k]];
	dataset_clear(&part);
	free(usable.items);
	return chosen;
}
