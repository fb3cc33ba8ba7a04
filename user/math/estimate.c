// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "math/distribution.h"
#include "math/estimate.h"

struct estimate estimate_point(double value)
{
	return (struct estimate){ value, NAN, NAN, NAN, NAN, NAN, NAN };
}

struct estimate estimate_t(double value, double se, double df)
{
	double half;

	if (!(df > 0) || !isfinite(se) || !isfinite(value))
		return estimate_point(value);
	/* Data without noise must not make a finding of a rounding error. */
	se = fmax(se, 1e-9);
	half = se * t_quantile(0.975, df);
	return (struct estimate){ value, value - half, value + half, se, df,
				  2 * t_tail(fabs(value) / se, df), se };
}

struct estimate estimate_pool(struct estimate a, struct estimate b)
{
	double wa = 1 / (a.se * a.se), wb = 1 / (b.se * b.se);

	if (isnan(wa) || isnan(wb))
		return isnan(wb) ? a : b;
	return estimate_t((wa * a.value + wb * b.value) / (wa + wb), sqrt(1 / (wa + wb)),
			  (wa + wb) * (wa + wb) / (wa * wa / a.df + wb * wb / b.df));
}

struct estimate estimate_widen(struct estimate e, struct estimate other)
{
	struct estimate wide = estimate_t(e.value, other.se, other.df);

	if (!(wide.high - wide.low > e.high - e.low))
		return e;
	wide.low = fmin(wide.low, e.low);
	wide.high = fmax(wide.high, e.high);
	wide.own_se = e.own_se;
	return wide;
}

struct estimate estimate_blur(struct estimate e, double se, double df)
{
	double a = e.se * e.se, b = se * se;

	return estimate_widen(e, estimate_t(0, sqrt(a + b),
					    (a + b) * (a + b) / (a * a / e.df + b * b / df)));
}

struct estimate estimate_move(struct estimate e, double by)
{
	e.value += by;
	e.low += by;
	e.high += by;
	e.p = 2 * t_tail(fabs(e.value) / e.se, e.df);
	return e;
}

struct estimate estimate_with_tail(struct estimate e, double tail)
{
	double scale = t_quantile(1 - tail, e.df) / t_quantile(0.975, e.df);

	e.low = e.value - scale * (e.value - e.low);
	e.high = e.value + scale * (e.high - e.value);
	return e;
}

struct estimate estimate_percent(struct estimate log_ratio)
{
	struct estimate e = log_ratio;

	e.se *= 100 * exp(e.value);
	e.own_se *= 100 * exp(e.value);
	e.value = 100 * expm1(e.value);
	e.low = 100 * expm1(e.low);
	e.high = 100 * expm1(e.high);
	return e;
}
