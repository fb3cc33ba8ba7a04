// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "math/outlier.h"
#include "math/summary.h"

struct fence outlier_fence(const double *x, size_t n, double mads, double least)
{
	return (struct fence){ summary_median(x, n), fmax(least, mads * summary_mad(x, n)) };
}

double outlier_excess(struct fence fence, double value)
{
	double off = value - fence.centre;

	return fabs(off) > fence.margin ? off - copysign(fence.margin, off) : 0;
}
