/* SPDX-License-Identifier: GPL-2.0 */
/* A figure with its uncertainty. What cannot be known is NAN. */
#ifndef FNCOST_MATH_ESTIMATE_H
#define FNCOST_MATH_ESTIMATE_H

/* The degrees of freedom of an error whose size is taken as known. */
#define KNOWN_ERROR_DF 1000

struct error_part {
	double se;	/* 0 for none */
	double df;
};

struct estimate {
	double value;
	double low;	/* the 95% interval */
	double high;
	double se;	/* standard error */
	double df;	/* degrees of freedom of @se */
	double p;	/* two-sided, against a value of 0 */
	/* The two parts of the error: as first measured, and what estimate_widen() added. */
	struct error_part own;
	struct error_part added;
};

/* With no interval. */
struct estimate estimate_point(double value);
/* By Student's t. There is no interval unless @df is positive. */
struct estimate estimate_t(double value, double se, double df);
struct estimate estimate_scale(struct estimate e, double factor);
/* Add an error whose size is known, as Satterthwaite would. */
struct estimate estimate_with_error(struct estimate e, double error);
/* @e, whose error is known to have a part of the size @se, and so to be no less. */
struct estimate estimate_with_known_part(struct estimate e, double se);
/* The sum of two independent estimates. */
struct estimate estimate_add(struct estimate a, struct estimate b);
/* The weighted mean of two independent estimates of one thing. */
struct estimate estimate_pool(struct estimate a, struct estimate b);
/* Two independent errors as one. */
struct error_part error_sum(struct error_part a, struct error_part b);
/* @value with those two errors. It has no interval if either is NAN. */
struct estimate estimate_of_parts(double value, struct error_part own, struct error_part added);
/* @e, with a further and independent error. */
struct estimate estimate_widen(struct estimate e, struct error_part more);
/* @e, without such errors. */
struct estimate estimate_own(struct estimate e);
/* @e and its interval, moved by @by. */
struct estimate estimate_move(struct estimate e, double by);
/* @e, with the interval that leaves @tail outside at each end instead of 2.5%. */
struct estimate estimate_with_tail(struct estimate e, double tail);
/* A log ratio as a change in percent. */
struct estimate estimate_percent(struct estimate log_ratio);

#endif
