/* SPDX-License-Identifier: GPL-2.0 */
/* Whether the values of one sample tend to lie above those of another. */
#ifndef FNCOST_MATH_MANN_WHITNEY_H
#define FNCOST_MATH_MANN_WHITNEY_H

#include <stddef.h>

struct mann_whitney {
	double p;	/* two-sided */
	double delta;	/* Cliff's: the share of pairs in which b is above a, less the reverse */
};

/*
 * The p-value is exact if a sample has at most 8 values and none are tied. Otherwise
 * it is normal, corrected for ties and continuity. Both are NAN if a sample is empty.
 */
struct mann_whitney mann_whitney_test(const double *a, size_t na, const double *b, size_t nb);

#endif
