// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "math/matrix.h"
#include "math/summary.h"

static int by_value(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

void summary_sort(double *x, size_t n)
{
	qsort(x, n, sizeof(*x), by_value);
}

double *summary_sorted(const double *x, size_t *n)
{
	double *copy = vector_create(*n);

	*n = vector_known(copy, x, *n);
	summary_sort(copy, *n);
	return copy;
}

double summary_mean(const double *x, size_t n)
{
	double sum = 0;

	/* Summing differences keeps the mean of equal values exact. */
	for (size_t i = 0; i < n; i++)
		sum += x[i] - x[0];
	return n ? x[0] + sum / (double)n : NAN;
}

static double co_moment(const double *x, const double *y, size_t n)
{
	double mean_x = summary_mean(x, n), mean_y = summary_mean(y, n), sum = 0;

	for (size_t i = 0; i < n; i++)
		sum += (x[i] - mean_x) * (y[i] - mean_y);
	return sum;
}

double summary_sd(const double *x, size_t n)
{
	return n > 1 ? sqrt(co_moment(x, x, n) / (double)(n - 1)) : NAN;
}

double summary_median(const double *x, size_t n)
{
	double *sorted = summary_sorted(x, &n);
	double median = n ? (sorted[(n - 1) / 2] + sorted[n / 2]) / 2 : NAN;

	free(sorted);
	return median;
}

double summary_mad(const double *x, size_t n)
{
	double *distance = vector_create(n);
	double median = summary_median(x, n), mad;

	for (size_t i = 0; i < n; i++)
		distance[i] = fabs(x[i] - median);
	mad = 1.482602218505602 * summary_median(distance, n);
	free(distance);
	return mad;
}

double summary_trimmed_mean(const double *x, size_t n, double trim)
{
	double *sorted = summary_sorted(x, &n);
	size_t cut = (size_t)(trim * (double)n);
	double mean = summary_mean(sorted + cut, n - 2 * cut);

	free(sorted);
	return mean;
}

double summary_weighted_quantile(const double *x, const double *weight, size_t n, double share)
{
	double *pairs = vector_create(2 * n);
	double left = 0, value = NAN;

	for (size_t i = 0; i < n; i++) {
		pairs[2 * i] = x[i];
		pairs[2 * i + 1] = weight[i];
		left += share * weight[i];
	}
	qsort(pairs, n, 2 * sizeof(*pairs), by_value);
	for (size_t i = 0; i < n && left > 0; i++) {
		value = pairs[2 * i];
		left -= pairs[2 * i + 1];
	}
	free(pairs);
	return value;
}

double summary_correlation(const double *x, const double *y, size_t n)
{
	double scale = sqrt(co_moment(x, x, n) * co_moment(y, y, n));

	return scale > 0 ? co_moment(x, y, n) / scale : NAN;
}

double summary_r2(const double *actual, const double *predicted, size_t n)
{
	double total = co_moment(actual, actual, n), left = 0;

	for (size_t i = 0; i < n; i++)
		left += (actual[i] - predicted[i]) * (actual[i] - predicted[i]);
	return total > 0 ? 1 - left / total : NAN;
}
