/* SPDX-License-Identifier: GPL-2.0 */
/* Where a series moves to another level, and stays there. */
#ifndef FNCOST_MATH_CHANGEPOINT_H
#define FNCOST_MATH_CHANGEPOINT_H

#include <stdbool.h>
#include <stddef.h>

#include "math/estimate.h"

/* Fewer values than this cannot show a change. */
#define CHANGEPOINT_MIN_VALUES 4

struct changepoint {
	size_t at;	/* the first value of the new level */
	double p;	/* corrected for the places where it could have been */
};

struct changepoint_options {
	double alpha;		/* the largest p of a change */
	double least_ratio;	/* the least step, as a share of the level before it */
	bool logs;		/* the values are logarithms */
	double known_sd;	/* of one value, from other evidence; or NAN */
};

/* Mark each value that is far from its neighbours, alone or in a pair. All are finite. */
void changepoint_mark_spikes(const double *x, size_t n, bool *spike);
/* Returns the changes in order, for free(), and sets @nr. @x has no spikes. */
struct changepoint *changepoint_find(const double *x, size_t n,
				     const struct changepoint_options *options, size_t *nr);
/* The rise of a straight line from the first value to the last, allowing for autocorrelation. */
struct estimate changepoint_drift(const double *x, size_t n);

#endif
