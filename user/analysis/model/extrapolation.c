// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/extrapolation.h"
#include "math/api.h"

/* Before the runs are seen, the share of the time that a busy function stands for has this sd. */
#define PRIOR_SHARE 0.5
/* One with far fewer calls than this is unlikely to stand for much. */
#define BUSY_CALLS 300
/* A count may pass the highest that was seen by this factor. */
#define HEADROOM 1.25
#define MIN_RUN_SD 1e-4
/* Of more columns, only those that have a weight are considered. */
#define MAX_IDLE_COLUMNS 128

/* The covariance of the weights at @used in a fit's columns, and last of its constant. */
struct weights {
	struct columns used;
	struct matrix covariance;
};

static const double *calls_of(const struct fit *fit, const struct dataset *data, size_t k)
{
	return matrix_col(&data->calls, fit->columns.items[k]);
}

static struct weights weights_create(const struct fit *fit, const struct dataset *data,
				     double run_sd)
{
	size_t rows = data->calls.rows;
	double mean_s = summary_mean(data->time_s, rows), *prior_s;
	struct weights w = {};
	struct matrix x;

	for (size_t k = 0; k < fit->columns.nr; k++)
		if (fit->call_s[k] || fit->columns.nr <= MAX_IDLE_COLUMNS)
			columns_add(&w.used, k);
	x = matrix_create(rows, w.used.nr + 1);
	prior_s = vector_create(x.cols);
	for (size_t j = 0; j < x.cols; j++) {
		const double *calls = j < w.used.nr ? calls_of(fit, data, w.used.items[j]) : NULL;

		for (size_t i = 0; i < rows; i++)
			matrix_col(&x, j)[i] = (calls ? calls[i] : 1) / data->time_s[i] /
					       fmax(run_sd, MIN_RUN_SD);
		prior_s[j] = PRIOR_SHARE * mean_s;
		if (calls)
			prior_s[j] = fmax(prior_s[j] / (summary_mean(calls, rows) + BUSY_CALLS),
					  fit->call_s[w.used.items[j]]);
	}
	w.covariance = lsq_covariance(&x, prior_s);
	matrix_destroy(&x);
	free(prior_s);
	return w;
}

static void weights_destroy(struct weights *w)
{
	free(w->used.items);
	matrix_destroy(&w->covariance);
}

void extrapolation_bound(struct fit *fit, const struct dataset *data, double run_sd)
{
	struct weights w = weights_create(fit, data, run_sd);

	fit->most_calls = vector_create(2 * fit->columns.nr);
	fit->unsure_s = fit->most_calls + fit->columns.nr;
	for (size_t j = 0; j < w.used.nr; j++) {
		size_t k = w.used.items[j];

		fit->most_calls[k] = dataset_range(data, fit->columns.items[k]).high;
		fit->unsure_s[k] = fmin(fit->call_s[k], 2 * sqrt(matrix_col(&w.covariance, j)[j]));
	}
	weights_destroy(&w);
}

/* How much larger than any that was fitted the run is as a whole: the median by time. */
static double growth(const struct fit *fit, const struct dataset *data, size_t row)
{
	double *ratio = vector_create(2 * fit->columns.nr), *time_s = ratio + fit->columns.nr, median;
	size_t nr = 0;

	for (size_t k = 0; k < fit->columns.nr; k++) {
		time_s[nr] = fit->call_s[k] * fit->most_calls[k];
		if (time_s[nr] > 0)
			ratio[nr++] = calls_of(fit, data, k)[row] / fit->most_calls[k];
	}
	median = nr ? summary_weighted_quantile(ratio, time_s, nr, 0.5) : 1;
	free(ratio);
	return fmax(1, median);
}

double extrapolation_excess_s(const struct fit *fit, const struct dataset *data, size_t row)
{
	double excess_s = 0, scale = 0;

	for (size_t k = 0; k < fit->columns.nr; k++) {
		double calls = calls_of(fit, data, k)[row], most = HEADROOM * fit->most_calls[k];

		if (!fit->unsure_s[k] || calls <= most)
			continue;
		scale = scale ?: growth(fit, data, row);
		excess_s += fit->unsure_s[k] * fmax(0, calls - scale * most);
	}
	return excess_s;
}

/* Add how the mean log prediction for @data changes with each weight, times @sign. */
static void add_gradient(double *gradient, const struct weights *w, const struct fit *fit,
			 const struct dataset *data, const double *fitted, double sign)
{
	for (size_t i = 0; i < data->calls.rows; i++) {
		double scale = sign / exp(fitted[i]) / (double)data->calls.rows;

		for (size_t j = 0; j < w->used.nr; j++)
			gradient[j] += scale * calls_of(fit, data, w->used.items[j])[i];
		gradient[w->used.nr] += scale;
	}
}

double extrapolation_error(const struct fit *fit, const struct dataset *data,
			   const struct dataset *other, const double *fitted, double run_sd)
{
	struct weights w = weights_create(fit, data, run_sd);
	size_t nr = w.covariance.cols;
	double *gradient = vector_create(nr), variance = 0;

	add_gradient(gradient, &w, fit, other, fitted + data->calls.rows, 1);
	add_gradient(gradient, &w, fit, data, fitted, -1);
	for (size_t j = 0; j < nr; j++)
		variance += gradient[j] * vector_dot(matrix_col(&w.covariance, j), gradient, nr);
	free(gradient);
	weights_destroy(&w);
	return sqrt(fmax(0, variance));
}
