// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "math/distribution.h"
#include "math/estimate.h"

#define MIN_DF 0.1
#define MAX_DF 1e4

struct estimate estimate_point(double value)
{
	return (struct estimate){ value, NAN, NAN, NAN, NAN, NAN, { NAN, NAN }, { 0, NAN } };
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
				  2 * t_tail(fabs(value) / se, df), { se, df }, { 0, NAN } };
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
struct error_part error_sum(struct error_part a, struct error_part b)
{
	double se = hypot(a.se, b.se), margin;

	if (!a.se || !b.se || isnan(se))
		return (struct error_part){ se, a.se ? a.df : b.df };
	margin = hypot(a.se * t_quantile(0.975, a.df), b.se * t_quantile(0.975, b.df));
	return (struct error_part){ se, df_of_quantile(margin / se) };
}

struct estimate estimate_scale(struct estimate e, double factor)
{
	return estimate_t(e.value * factor, e.se * fabs(factor), e.df);
}

struct estimate estimate_with_error(struct estimate e, double error)
{
	double se = hypot(e.se, error);

	return estimate_t(e.value, se, fmin(e.df * pow(se / e.se, 4), KNOWN_ERROR_DF));
}

struct estimate estimate_with_known_part(struct estimate e, double se)
{
	double rest = e.se <= se ? 0 : sqrt(e.se * e.se - se * se);

	return estimate_with_error(estimate_t(e.value, rest, e.df), se);
}

struct estimate estimate_add(struct estimate a, struct estimate b)
{
	struct error_part error = error_sum((struct error_part){ a.se, a.df },
					    (struct error_part){ b.se, b.df });

	return estimate_t(a.value + b.value, error.se, error.df);
}

struct estimate estimate_of_parts(double value, struct error_part own, struct error_part added)
{
	struct error_part both = error_sum(own, added);
	struct estimate e = estimate_t(value, both.se, both.df);

	if (!isnan(e.se) && added.se) {
		e.own = own;
		e.added = added;
	}
	return e;
}

struct estimate estimate_widen(struct estimate e, struct error_part more)
{
	return more.se > 0 ? estimate_of_parts(e.value, e.own, error_sum(e.added, more)) : e;
}

struct estimate estimate_own(struct estimate e)
{
	return estimate_t(e.value, e.own.se, e.own.df);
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
	e.own.se *= 100 * exp(e.value);
	e.added.se *= 100 * exp(e.value);
	e.value = 100 * expm1(e.value);
	e.low = 100 * expm1(e.low);
	e.high = 100 * expm1(e.high);
	return e;
}
