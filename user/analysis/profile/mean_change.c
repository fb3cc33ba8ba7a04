// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/profile/mean_change.h"
#include "math/distribution.h"

#define MAX_DF 1000

double mean_change_p(struct profile_mean base, struct profile_mean now, double drift, double df)
{
	double t = (now.value - base.value) / hypot(hypot(base.error, now.error) / Z_95, drift);

	return isnan(t) || df < 1 ? NAN : 2 * t_tail(fabs(t), fmin(df, MAX_DF));
}
