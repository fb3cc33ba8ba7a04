/* SPDX-License-Identifier: GPL-2.0 */
/* Hampel's rule: an outlier lies more than some number of MADs from the median. */
#ifndef FNCOST_MATH_OUTLIER_H
#define FNCOST_MATH_OUTLIER_H

#include <stddef.h>

struct fence {
	double centre;
	double margin;		/* on either side of it */
};

/* The margin is @mads, but at least @least. A NAN is no value. */
struct fence outlier_fence(const double *x, size_t n, double mads, double least);
/* How far @value is above the fence, or as a negative number below it. 0 within it, or for NAN. */
double outlier_excess(struct fence fence, double value);

#endif
