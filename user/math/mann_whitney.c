// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "math/mann_whitney.h"
#include "math/matrix.h"
#include "math/summary.h"

#define MAX_EXACT 8

/*
 * The chance of a U of @u or less. The orders that give each U are counted by the
 * coefficients of the product of (1 - q^(large + i)) / (1 - q^i), for i up to @small.
 */
static double exact_tail(size_t u, size_t small, size_t large)
{
	double *share = vector_create(u + 1), sum = 0;

	share[0] = 1;
	for (size_t i = 1; i <= small; i++) {
		for (size_t k = u; k >= large + i; k--)
			share[k] -= share[k - large - i];
		for (size_t k = i; k <= u; k++)
			share[k] += share[k - i];
		for (size_t k = 0; k <= u; k++)
			share[k] *= (double)i / (double)(large + i);
	}
	for (size_t k = 0; k <= u; k++)
		sum += share[k];
	free(share);
	return sum;
}

/* The pairs in which b is above a, a tie being half of one. Both are sorted. */
static double count_above(const double *a, size_t na, const double *b, size_t nb, double *ties)
{
	double u = 0;

	for (size_t i = 0, j = 0; i < na || j < nb;) {
		double value = fmin(i < na ? a[i] : INFINITY, j < nb ? b[j] : INFINITY);
		double below = (double)i, in_a = 0, in_b = 0;

		for (; i < na && !(a[i] > value); i++)
			in_a++;
		for (; j < nb && !(b[j] > value); j++)
			in_b++;
		u += in_b * (below + in_a / 2);
		*ties += pow(in_a + in_b, 3) - (in_a + in_b);
	}
	return u;
}

struct mann_whitney mann_whitney_test(const double *a, size_t na, const double *b, size_t nb)
{
	double *x = summary_sorted(a, &na), *y = summary_sorted(b, &nb);
	double pairs = (double)na * (double)nb, n = (double)(na + nb), ties = 0, p;
	double u = count_above(x, na, y, nb, &ties);
	size_t small = na < nb ? na : nb;

	free(x);
	free(y);
	if (!small)
		return (struct mann_whitney){ NAN, NAN };
	if (small <= MAX_EXACT && !ties) {
		p = 2 * exact_tail((size_t)fmin(u, pairs - u), small, na + nb - small);
	} else {
		double variance = pairs / 12 * (n + 1 - ties / (n * (n - 1)));

		p = erfc((fabs(u - pairs / 2) - 0.5) / sqrt(2 * variance));
	}
	return (struct mann_whitney){ fmin(p, 1), 2 * u / pairs - 1 };
}
