// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "math/fdr.h"
#include "math/summary.h"

double fdr_cutoff(const double *p, size_t n, double rate)
{
	double *sorted = summary_sorted(p, &n), cutoff = -1;

	for (size_t i = 0; i < n; i++)
		if (sorted[i] <= rate * (double)(i + 1) / (double)n)
			cutoff = sorted[i];
	free(sorted);
	return cutoff;
}
