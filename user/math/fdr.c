// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "math/fdr.h"
#include "math/matrix.h"
#include "math/summary.h"

double fdr_cutoff(const double *p, size_t n, double rate)
{
	double *sorted = vector_create(n);
	double cutoff = -1;
	size_t tests = 0;

	for (size_t i = 0; i < n; i++)
		if (!isnan(p[i]))
			sorted[tests++] = p[i];
	summary_sort(sorted, tests);
	for (size_t i = 0; i < tests; i++)
		if (sorted[i] <= rate * (double)(i + 1) / (double)tests)
			cutoff = sorted[i];
	free(sorted);
	return cutoff;
}
