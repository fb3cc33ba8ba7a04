// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/dataset.h"
#include "math/summary.h"
#include "util/alloc.h"

/* A part of the range's width, and of the bound itself. */
#define RANGE_MARGIN 0.05
#define BOUND_MARGIN 0.01

static void allocate(struct dataset *data, size_t rows, size_t cols)
{
	data->calls = matrix_create(rows, cols);
	data->functions = xcalloc(cols + 1, sizeof(*data->functions));
	data->time_s = vector_create(rows);
	data->overhead_pct = vector_create(cols);
}

void dataset_init_functions(struct dataset *data, const struct runs *runs,
			    const uint32_t *functions, size_t nr)
{
	double busy_s = 0;

	allocate(data, runs->nr, nr);
	for (size_t j = 0; j < nr; j++)
		data->functions[j] = functions[j];
	for (size_t i = 0; i < runs->nr; i++) {
		const struct run *run = runs->items[i];
		double probe_ns = run->probe_ns > 0 ? run->probe_ns : ASSUMED_PROBE_NS;

		data->time_s[i] = run_net_time_s(run);
		busy_s += run_net_busy_s(run);
		for (size_t j = 0; j < nr; j++) {
			double calls = totals_calls(&run->totals, functions[j]);

			matrix_col(&data->calls, j)[i] = calls;
			data->overhead_pct[j] += calls * probe_ns;
		}
	}
	for (size_t j = 0; j < nr; j++)
		data->overhead_pct[j] *= 100 * 1e-9 / busy_s;
}

void dataset_init(struct dataset *data, const struct runs *runs)
{
	const struct recording *rec = runs->rec;
	uint32_t *functions = xcalloc(rec->nr_functions + 1, sizeof(*functions));
	double *calls = runs_mean_calls(runs);
	bool *probed = runs_probed(runs);
	size_t nr = 0;

	for (uint32_t f = 0; f < rec->nr_functions; f++)
		if (probed[f] && calls[f] > 0 && !(rec->functions[f].flags & FUNCTION_CLOCK))
			functions[nr++] = f;
	dataset_init_functions(data, runs, functions, nr);
	free(probed);
	free(calls);
	free(functions);
}

static size_t copy_rows(double *to, const double *from, const bool *keep, size_t rows)
{
	size_t nr = 0;

	for (size_t i = 0; i < rows; i++)
		if (keep[i])
			to[nr++] = from[i];
	return nr;
}

void dataset_init_rows(struct dataset *data, const struct dataset *from, const bool *keep)
{
	size_t rows = from->calls.rows;

	allocate(data, rows, from->calls.cols);
	data->calls.rows = copy_rows(data->time_s, from->time_s, keep, rows);
	for (size_t j = 0; j < from->calls.cols; j++) {
		copy_rows(matrix_col(&data->calls, j), matrix_col(&from->calls, j), keep, rows);
		data->functions[j] = from->functions[j];
		data->overhead_pct[j] = from->overhead_pct[j];
	}
}

void dataset_clear(struct dataset *data)
{
	matrix_destroy(&data->calls);
	free(data->functions);
	free(data->time_s);
	free(data->overhead_pct);
	*data = (struct dataset){};
}

double dataset_mean_calls(const struct dataset *data, size_t col)
{
	return summary_mean(matrix_col(&data->calls, col), data->calls.rows);
}

double *dataset_log_times(const struct dataset *data)
{
	double *y = vector_create(data->calls.rows);

	for (size_t i = 0; i < data->calls.rows; i++)
		y[i] = log(data->time_s[i]);
	return y;
}

struct range dataset_range(const struct dataset *data, size_t col)
{
	struct range range = { INFINITY, -INFINITY };

	for (size_t i = 0; i < data->calls.rows; i++) {
		range.low = fmin(range.low, matrix_col(&data->calls, col)[i]);
		range.high = fmax(range.high, matrix_col(&data->calls, col)[i]);
	}
	return range;
}

bool range_covers(struct range range, double calls)
{
	double margin = RANGE_MARGIN * (range.high - range.low);

	/* Counts can span decades, and the margin must not then reach down to 0. */
	return calls >= range.low - fmin(fmax(margin, BOUND_MARGIN * range.low), range.low / 5) &&
	       calls <= range.high + fmax(margin, BOUND_MARGIN * range.high);
}
