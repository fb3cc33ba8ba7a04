// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/dataset.h"
#include "math/api.h"
#include "recording/api.h"
#include "util/api.h"

/* A part of the range's width, and of the bound itself. */
#define RANGE_MARGIN 0.05
#define BOUND_MARGIN 0.01
#define ROWS_AT_ONCE 16

static void allocate(struct dataset *data, size_t rows, size_t cols)
{
	*data = (struct dataset){
		.calls = matrix_create(rows, cols),
		.functions = xcalloc(cols + 1, sizeof(*data->functions)),
		.time_s = vector_create(rows),
		.overhead_pct = vector_create(cols),
	};
}

/* totals_calls(), but with no search while the functions that are asked for ascend. */
static double next_calls(const struct totals *totals, size_t *at, uint32_t function)
{
	if (*at && totals->counts[*at - 1].function >= function)
		return totals_calls(totals, function);
	while (*at < totals->nr_counts && totals->counts[*at].function < function)
		++*at;
	if (*at < totals->nr_counts && totals->counts[*at].function == function)
		return totals->counts[(*at)++].calls;
	return 0;
}

/* Runs are stored by row and the table by column, so a few rows go together. */
static void fill_rows(struct dataset *data, const struct runs *runs, size_t first)
{
	size_t at[ROWS_AT_ONCE] = {};

	for (size_t j = 0; j < data->calls.cols; j++) {
		double own_ns = runs->rec->functions[data->functions[j]].probe_ns;

		for (size_t i = first; i < first + ROWS_AT_ONCE && i < runs->nr; i++) {
			const struct run *run = runs->items[i];
			double calls = next_calls(&run->totals, &at[i - first], data->functions[j]);
			double probe_ns = own_ns ?: run->probe_ns;

			matrix_col(&data->calls, j)[i] = calls;
			data->overhead_pct[j] += calls * (probe_ns > 0 ? probe_ns : ASSUMED_PROBE_NS);
		}
	}
}

void dataset_init_functions(struct dataset *data, const struct runs *runs,
			    const uint32_t *functions, size_t nr)
{
	double busy_s = 0, bare_share = runs_bare_share(runs);

	allocate(data, runs->nr, nr);
	for (size_t j = 0; j < nr; j++)
		data->functions[j] = functions[j];
	for (size_t i = 0; i < runs->nr; i += ROWS_AT_ONCE)
		fill_rows(data, runs, i);
	for (size_t i = 0; i < runs->nr; i++) {
		data->time_s[i] = run_net_time_s(runs->items[i]);
		busy_s += bare_share * run_net_busy_s(runs->items[i]);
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
		if (probed[f] && calls[f] > 0 && !(rec->functions[f].flags & FUNCTION_TIME_DRIVEN))
			functions[nr++] = f;
	dataset_init_functions(data, runs, functions, nr);
	free(probed);
	free(calls);
	free(functions);
}

static void copy_rows(double *to, const double *from, const bool *keep, size_t rows)
{
	for (size_t i = 0; i < rows; i++)
		if (!keep || keep[i])
			*to++ = from[i];
}

void dataset_init_part(struct dataset *data, const struct dataset *from, const bool *keep,
		       const size_t *cols, size_t nr)
{
	size_t rows = from->calls.rows, kept = 0;

	for (size_t i = 0; i < rows; i++)
		kept += !keep || keep[i];
	allocate(data, kept, nr);
	if (from->self_s.data)
		data->self_s = matrix_create(kept, nr);
	if (from->deterministic)
		data->deterministic = xcalloc(nr + 1, sizeof(*data->deterministic));
	copy_rows(data->time_s, from->time_s, keep, rows);
	for (size_t k = 0; k < nr; k++) {
		size_t j = cols ? cols[k] : k;

		copy_rows(matrix_col(&data->calls, k), matrix_col(&from->calls, j), keep, rows);
		if (from->self_s.data)
			copy_rows(matrix_col(&data->self_s, k), matrix_col(&from->self_s, j), keep, rows);
		if (from->deterministic)
			data->deterministic[k] = from->deterministic[j];
		data->functions[k] = from->functions[j];
		data->overhead_pct[k] = from->overhead_pct[j];
	}
}

void dataset_init_rows(struct dataset *data, const struct dataset *from, const bool *keep)
{
	dataset_init_part(data, from, keep, NULL, from->calls.cols);
}

void dataset_clear(struct dataset *data)
{
	matrix_destroy(&data->calls);
	matrix_destroy(&data->self_s);
	free(data->functions);
	free(data->time_s);
	free(data->overhead_pct);
	free(data->deterministic);
	*data = (struct dataset){};
}

/* A run in which no call was sampled takes the median cost of the others. */
static void fill_self_times(double *self_s, const struct dataset *data, const struct runs *runs,
			    size_t col)
{
	double *self_ns = runs_self_ns(runs, data->functions[col]);
	double typical_ns = summary_median(self_ns, runs->nr);

	for (size_t i = 0; i < runs->nr; i++) {
		double ns = isnan(self_ns[i]) ? typical_ns : self_ns[i];

		self_s[i] = isnan(ns) ? NAN : 1e-9 * fmax(ns, 0) * matrix_col(&data->calls, col)[i];
	}
	free(self_ns);
}

void dataset_add_self_times(struct dataset *data, const struct runs *runs)
{
	size_t samples = 0;

	for (size_t i = 0; i < runs->nr; i++)
		samples += runs->items[i]->totals.nr_samples;
	if (!samples)
		return;
	data->self_s = matrix_create(data->calls.rows, data->calls.cols);
	for (size_t j = 0; j < data->calls.cols; j++)
		fill_self_times(matrix_col(&data->self_s, j), data, runs, j);
}

double dataset_work_scale(const struct runs *runs, size_t i, double work)
{
	double scale = work / run_work(runs->rec, runs->items[i]);

	return isfinite(scale) && scale > 0 ? scale : 1;
}

void dataset_scale_row(struct dataset *data, size_t row, double scale)
{
	data->time_s[row] *= scale;
	for (size_t j = 0; j < data->calls.cols; j++)
		matrix_col(&data->calls, j)[row] *= scale;
	for (size_t j = 0; j < data->self_s.cols; j++)
		matrix_col(&data->self_s, j)[row] *= scale;
}

void dataset_scale_work(struct dataset *data, const struct runs *runs, double work)
{
	for (size_t i = 0; i < runs->nr; i++)
		dataset_scale_row(data, i, dataset_work_scale(runs, i, work));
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
