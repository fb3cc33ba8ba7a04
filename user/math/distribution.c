// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "math/distribution.h"

static double nonzero(double x)
{
	return fabs(x) < 1e-300 ? 1e-300 : x;
}

/* I_x(a, b) by the continued fraction of DLMF 8.17.22, for x up to about its mean. */
static double beta_fraction(double a, double b, double x)
{
	double front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x));
	double value = 1, c = 1, d = 0;

	for (int i = 1; i < 2000; i++) {
		double m = floor(i / 2.0);
		double term = i % 2 ? -(a + m) * (a + b + m) : m * (b - m);

		term *= x / ((a + i - 1) * (a + i));
		d = 1 / nonzero(1 + term * d);
		c = nonzero(1 + term / c);
		value *= c * d;
		if (fabs(c * d - 1) < 1e-14)
			break;
	}
	return front / (a * value);
}

double t_tail(double t, double df)
{
	double a = df / 2, x = df / (df + t * t), both;

	if (isnan(x))
		return NAN;
	if (x < (a + 1) / (a + 2.5))
		both = beta_fraction(a, 0.5, x);
	else
		both = 1 - beta_fraction(0.5, a, t * t / (df + t * t));
	return t > 0 ? both / 2 : 1 - both / 2;
}

/* A tail is convex, so Newton's steps approach from below and never overshoot. */
static double normal_quantile(double p)
{
	double z = 0, step = 1;

	for (int i = 0; i < 200 && step > 1e-4; i++) {
		step = (erfc(z * M_SQRT1_2) / 2 - (1 - p)) * sqrt(2 * M_PI) * exp(z * z / 2);
		z += step;
	}
	return z;
}

double t_quantile(double p, double df)
{
	double peak = exp(lgamma((df + 1) / 2) - lgamma(df / 2)) / sqrt(df * M_PI);
	double z = normal_quantile(p);
	/* The first terms of the expansion in 1 / df, which fall short. */
	double t = z + z * (z * z + 1) / (4 * df);

	for (int i = 0; i < 200; i++) {
		double density = peak * pow(1 + t * t / df, -(df + 1) / 2);
		double step = (t_tail(t, df) - (1 - p)) / density;

		t += step;
		if (!(fabs(step) > 1e-6 * t))
			break;
	}
	return t;
}

static double log_choose(size_t n, size_t k)
{
	return lgamma((double)n + 1) - lgamma((double)k + 1) - lgamma((double)(n - k) + 1);
}

double fisher_tail(size_t hits_a, size_t na, size_t hits_b, size_t nb)
{
	size_t hits = hits_a + hits_b;
	double p = 0;

	for (size_t k = hits_b; k <= hits && k <= nb; k++)
		p += exp(log_choose(nb, k) + log_choose(na, hits - k) - log_choose(na + nb, hits));
	return fmin(p, 1);
}
