/* SPDX-License-Identifier: GPL-2.0 */
/* A figure with its uncertainty. What cannot be known is NAN. */
#ifndef FNCOST_MATH_ESTIMATE_H
#define FNCOST_MATH_ESTIMATE_H

struct estimate {
	double value;
	double low;	/* the 95% interval */
	double high;
	double se;	/* standard error */
	double df;	/* degrees of freedom of @se */
	double p;	/* two-sided, against a value of 0 */
	double own_se;	/* @se and @df before estimate_blur() */
	double own_df;
};

/* With no interval. */
struct estimate estimate_point(double value);
/* By Student's t. There is no interval unless @df is positive. */
struct estimate estimate_t(double value, double se, double df);
/* The weighted mean of two independent estimates of one thing. */
struct estimate estimate_pool(struct estimate a, struct estimate b);
/* @e, with a further and independent error. */
struct estimate estimate_blur(struct estimate e, double se, double df);
/* @e, without such errors. */
struct estimate estimate_own(struct estimate e);
/* @e, with the further errors that @other has, times @scale. */
struct estimate estimate_blur_like(struct estimate e, struct estimate other, double scale);
/* @e and its interval, moved by @by. */
struct estimate estimate_move(struct estimate e, double by);
/* @e, with the interval that leaves @tail outside at each end instead of 2.5%. */
struct estimate estimate_with_tail(struct estimate e, double tail);
/* A log ratio as a change in percent. */
struct estimate estimate_percent(struct estimate log_ratio);

#endif
