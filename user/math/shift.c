// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "math/distribution.h"
#include "math/shift.h"
#include "math/summary.h"

#define Z_975 1.959963984540054

static double variance(const double *x, size_t n)
{
	return n > 1 ? pow(summary_sd(x, n), 2) : 0;
}

struct estimate shift_pooled(const double *a, size_t na, const double *b, size_t nb)
{
	double m = (double)na, n = (double)nb, df = m + n - 2;
	double pooled = ((m - 1) * variance(a, na) + (n - 1) * variance(b, nb)) / df;

	return estimate_t(summary_mean(b, nb) - summary_mean(a, na),
			  sqrt(pooled * (1 / m + 1 / n)), df);
}

struct estimate shift_welch(const double *a, size_t na, const double *b, size_t nb)
{
	double m = (double)na, n = (double)nb;
	double va = variance(a, na) / m, vb = variance(b, nb) / n;

	if (na < 2 || nb < 2 || va + vb == 0)
		return shift_pooled(a, na, b, nb);
	return estimate_t(summary_mean(b, nb) - summary_mean(a, na), sqrt(va + vb),
			  (va + vb) * (va + vb) / (va * va / (m - 1) + vb * vb / (n - 1)));
}

/* The @rank-th smallest b[j] - a[i], from 1, without listing them. Both are sorted. */
static double ranked_difference(const double *a, size_t na, const double *b, size_t nb,
				double rank)
{
	double low = b[0] - a[na - 1], high = b[nb - 1] - a[0];

	while (low < high) {
		double middle = low + (high - low) / 2, below = low, above = high, count = 0;
		size_t j = 0;

		if (middle >= high)
			middle = low;
		for (size_t i = 0; i < na; i++) {
			while (j < nb && b[j] - a[i] <= middle)
				j++;
			count += (double)j;
			if (j)
				below = fmax(below, b[j - 1] - a[i]);
			if (j < nb)
				above = fmin(above, b[j] - a[i]);
		}
		if (count >= rank)
			high = below;
		else
			low = above;
	}
	return low;
}

struct estimate shift_hodges_lehmann(const double *a, size_t na, const double *b, size_t nb)
{
	double m = (double)na, n = (double)nb, pairs = m * n;
	double rank = floor(pairs / 2 + 0.5 - Z_975 * sqrt(pairs * (m + n + 1) / 12));
	double *x, *y, value;
	struct estimate e;

	if (!na || !nb)
		return estimate_point(NAN);
	x = summary_sorted(a, &na);
	y = summary_sorted(b, &nb);
	value = (ranked_difference(x, na, y, nb, floor((pairs + 1) / 2)) +
		 ranked_difference(x, na, y, nb, floor(pairs / 2) + 1)) / 2;
	if (rank < 1) {
		e = shift_pooled(a, na, b, nb);
		e = estimate_t(value, e.se, e.df);
	} else {
		double low = ranked_difference(x, na, y, nb, rank);
		double high = ranked_difference(x, na, y, nb, pairs + 1 - rank);

		e = estimate_t(value, (high - low) / 2 / t_quantile(0.975, m + n - 2), m + n - 2);
		e.low = low;
		e.high = high;
	}
	free(x);
	free(y);
	return e;
}
