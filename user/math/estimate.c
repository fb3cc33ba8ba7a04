// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "math/distribution.h"
#include "math/estimate.h"

#define MIN_DF 0.1
#define MAX_DF 1e4

struct estimate estimate_point(double value)
{
	return (struct estimate){ value, NAN, NAN, NAN, NAN, NAN, NAN, NAN };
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
				  2 * t_tail(fabs(value) / se, df), se, df };
}

struct estimate estimate_pool(struct estimate a, struct estimate b)
{
	double wa = 1 / (a.se * a.se), wb = 1 / (b.se * b.se);

	if (isnan(wa) || isnan(wb))
		return isnan(wb) ? a : b;
	return estimate_t((wa * a.value + wb * b.value) / (wa + wb), sqrt(1 / (wa + wb)),
			  (wa + wb) * (wa + wb) / (wa * wa / a.df + wb * wb / b.df));
}

/* The degrees of freedom at which Student's t has this 97.5% quantile. */
static double df_of_quantile(double t)
{
	double low = log(MIN_DF), high = log(MAX_DF);

	while (high - low > 1e-3) {
		double middle = (low + high) / 2;

		if (t_tail(t, exp(middle)) > 0.025)
			low = middle;
		else
			high = middle;
	}
	return exp(high);
}

/*
 * The two margins are added as squares (Banerjee, 1961). Satterthwaite's degrees of freedom
 * would trust an error that is known from two or three values whenever it comes out small.
 */
struct estimate estimate_blur(struct estimate e, double se, double df)
{
	double both = hypot(e.se, se), half;
	struct estimate wide;

	if (!(both > e.se && df > 0))
		return e;
	half = hypot(e.se * t_quantile(0.975, e.df), se * t_quantile(0.975, df));
	wide = estimate_t(e.value, both, df_of_quantile(half / both));
	wide.own_se = e.own_se;
	wide.own_df = e.own_df;
	return wide;
}

struct estimate estimate_own(struct estimate e)
{
	return estimate_t(e.value, e.own_se, e.own_df);
}

struct estimate estimate_blur_like(struct estimate e, struct estimate other, double scale)
{
	double own = other.own_se ? other.own_se * t_quantile(0.975, other.own_df) : 0;
	double se = sqrt(other.se * other.se - other.own_se * other.own_se);
	double half = sqrt(pow(other.se * t_quantile(0.975, other.df), 2) - own * own);

	return se > 0 ? estimate_blur(e, scale * se, df_of_quantile(half / se)) : e;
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
