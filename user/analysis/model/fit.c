// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/extrapolation.h"
#include "math/api.h"

/*
 * A count of c is trusted as if it could be off by sqrt(COUNT_NOISE * c) in one
 * run. Among functions that fit equally well, this spreads the time evenly over
 * their calls, rather than resting it on one that is called a dozen times.
 */
#define COUNT_NOISE 0.3
/* The constant competes as a function with this many calls, so real work wins ties. */
#define CONSTANT_CALLS 300
/* With more columns than this the ridge makes the fit dense, and too slow. */
#define MAX_RIDGE_COLUMNS 128
#define TREES 64

const char *kind_name(enum kind kind)
{
	static const char *const names[NR_KINDS] = { "nnls", "ridge", "forest" };

	return names[kind];
}

void problem_init(struct problem *problem, const struct dataset *data,
		  const struct columns *columns)
{
	size_t rows = data->calls.rows, nr = columns->nr;
	double *rate = vector_create(rows);

	problem->x = matrix_create(rows, nr + 1);
	problem->ones = vector_create(rows);
	problem->ridge = vector_create(nr + 1);
	for (size_t i = 0; i < rows; i++) {
		problem->ones[i] = 1;
		rate[i] = 1 / data->time_s[i];
	}
	for (size_t k = 0; k <= nr; k++) {
		const double *calls = k < nr ? matrix_col(&data->calls, columns->items[k]) : NULL;
		double *x = matrix_col(&problem->x, k);

		for (size_t i = 0; i < rows; i++)
			x[i] = (calls ? calls[i] : CONSTANT_CALLS) * rate[i];
		problem->ridge[k] = COUNT_NOISE * vector_dot(x, rate, rows) / (double)rows;
	}
	free(rate);
}

void problem_clear(struct problem *problem)
{
	matrix_destroy(&problem->x);
	free(problem->ones);
	free(problem->ridge);
}

static double positive(const struct fit *fit, double time_s)
{
	return fmax(time_s, fmax(fit->least_s, 1e-9));
}

/* Relative errors and the ridge both pull predictions down: make them right on average. */
static void remove_bias(struct fit *fit, const struct dataset *data)
{
	double *ratio = vector_create(data->calls.rows);
	double scale;

	for (size_t k = 0; k < fit->columns.nr; k++)
		if (fit->call_s[k])
			vector_add(ratio, fit->call_s[k], matrix_col(&data->calls, fit->columns.items[k]),
				   data->calls.rows);
	for (size_t i = 0; i < data->calls.rows; i++)
		ratio[i] = log(data->time_s[i] / positive(fit, fit->constant_s + ratio[i]));
	scale = exp(summary_trimmed_mean(ratio, data->calls.rows, 0.1));
	fit->constant_s *= scale;
	for (size_t k = 0; k < fit->columns.nr; k++)
		fit->call_s[k] *= scale;
	free(ratio);
}

static double fitted_sd(const struct fit *fit, const struct dataset *data)
{
	double squares = 0, df = (double)data->calls.rows - 1;

	for (size_t i = 0; i < data->calls.rows; i++)
		squares += pow(log(data->time_s[i] / fit_predict(fit, data, i)), 2);
	for (size_t k = 0; k < fit->columns.nr; k++)
		df -= fit->call_s[k] > 0;
	return sqrt(squares / fmax(df, 1));
}

static void fit_nnls(struct fit *fit, const struct dataset *data)
{
	size_t nr = fit->columns.nr;
	struct problem problem;

	problem_init(&problem, data, &fit->columns);
	/* A failure leaves weights that are usable, and held-out errors show how good. */
	nnls_fit(&problem.x, problem.ones, nr <= MAX_RIDGE_COLUMNS ? problem.ridge : NULL,
		 fit->call_s);
	problem_clear(&problem);
	fit->constant_s = fit->call_s[nr] * CONSTANT_CALLS;
	remove_bias(fit, data);
	extrapolation_bound(fit, data, fitted_sd(fit, data));
}

static void fit_ridge(struct fit *fit, const struct dataset *data)
{
	double *scale = vector_create(data->calls.rows), shortest_s = INFINITY;
	struct ridge_problem problem = {
		&data->calls, fit->columns.items, fit->columns.nr, data->time_s, scale,
	};

	for (size_t i = 0; i < data->calls.rows; i++) {
		scale[i] = 1 / data->time_s[i];
		shortest_s = fmin(shortest_s, data->time_s[i]);
	}
	ridge_fit(&problem, ridge_penalty(&problem), fit->call_s);
	fit->constant_s = fit->call_s[fit->columns.nr];
	/* Negative weights can take a prediction to nothing, or below. */
	fit->least_s = shortest_s / 10;
	remove_bias(fit, data);
	free(scale);
}

static void fit_forest(struct fit *fit, const struct dataset *data)
{
	struct forest_options options = { fit->columns.items, fit->columns.nr, TREES, 1 };
	double mean_s = summary_mean(data->time_s, data->calls.rows);
	double *y = dataset_log_times(data);

	/* The order of a file's columns must not change the trees. */
	columns_sort_cheapest(&fit->columns, data);
	forest_fit(&fit->forest, &data->calls, y, &options);
	for (size_t k = 0; k < fit->columns.nr; k++)
		if (fit->forest.importance[k])
			fit->call_s[k] = fit->forest.importance[k] * mean_s /
					 dataset_mean_calls(data, fit->columns.items[k]);
	free(y);
}

void fit_init(struct fit *fit, const struct dataset *data, const struct columns *columns,
	      enum kind kind)
{
	*fit = (struct fit){ .kind = kind };
	if (columns)
		columns_extend(&fit->columns, columns, data, INFINITY, SIZE_MAX);
	else
		fit->columns = columns_all(data);
	fit->call_s = vector_create(fit->columns.nr + 1);
	if (kind == KIND_FOREST)
		fit_forest(fit, data);
	else if (kind == KIND_RIDGE)
		fit_ridge(fit, data);
	else
		fit_nnls(fit, data);
}

void fit_clear(struct fit *fit)
{
	free(fit->columns.items);
	free(fit->call_s);
	free(fit->most_calls);
	forest_clear(&fit->forest);
	*fit = (struct fit){};
}

double *fit_influence(const struct fit *fit, const struct dataset *data)
{
	double *influence = vector_create(fit->columns.nr);

	for (size_t k = 0; k < fit->columns.nr; k++) {
		const double *calls = matrix_col(&data->calls, fit->columns.items[k]);

		if (fit->kind == KIND_FOREST)
			influence[k] = fit->forest.importance[k];
		else if (fit->call_s[k])
			influence[k] = fmax(0, fabs(fit->call_s[k]) * summary_sd(calls, data->calls.rows));
	}
	return influence;
}

double fit_predict(const struct fit *fit, const struct dataset *data, size_t row)
{
	double time_s = fit->constant_s;

	if (fit->kind == KIND_FOREST)
		return exp(forest_predict(&fit->forest, &data->calls, row));
	for (size_t k = 0; k < fit->columns.nr; k++)
		if (fit->call_s[k])
			time_s += fit->call_s[k] * matrix_col(&data->calls, fit->columns.items[k])[row];
	if (fit->most_calls)
		time_s -= extrapolation_excess_s(fit, data, row);
	return positive(fit, time_s);
}
