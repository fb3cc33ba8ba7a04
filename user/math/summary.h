/* SPDX-License-Identifier: GPL-2.0 */
/* Summaries of an array. Each is NAN if there are too few values. */
#ifndef FNCOST_MATH_SUMMARY_H
#define FNCOST_MATH_SUMMARY_H

#include <stddef.h>

void summary_sort(double *x, size_t n);
double summary_mean(const double *x, size_t n);
double summary_sd(const double *x, size_t n);
/* For free(). It leaves out the NANs, and takes them off @n. */
double *summary_sorted(const double *x, size_t *n);
/* This and the next two pass over a NAN, as a value that is missing. */
double summary_median(const double *x, size_t n);
/* The median absolute deviation, scaled to equal the sd of normal data. */
double summary_mad(const double *x, size_t n);
/* Without the lowest and the highest @trim of the values, rounded down. */
double summary_trimmed_mean(const double *x, size_t n, double trim);
/* The least value with at least @share of the weight at or below it. */
double summary_weighted_quantile(const double *x, const double *weight, size_t n, double share);
/* Pearson's; NAN if either array is constant. */
double summary_correlation(const double *x, const double *y, size_t n);
/* The share of @actual's variance that @predicted explains; NAN if it has none. */
double summary_r2(const double *actual, const double *predicted, size_t n);

#endif
