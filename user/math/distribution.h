/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_MATH_DISTRIBUTION_H
#define FNCOST_MATH_DISTRIBUTION_H

#include <stddef.h>

/* A tail is the chance of a value above the given one. */
double t_tail(double t, double df);
/* For @p from 0.5 up to 1. */
double t_quantile(double p, double df);
/*
 * Fisher's exact test, one-sided: the chance of @hits_b or more among the @nb,
 * if both groups have the same rate.
 */
double fisher_tail(size_t hits_a, size_t na, size_t hits_b, size_t nb);

#endif
