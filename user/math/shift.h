/* SPDX-License-Identifier: GPL-2.0 */
/* How far the values of @b lie above those of @a. None is NAN. */
#ifndef FNCOST_MATH_SHIFT_H
#define FNCOST_MATH_SHIFT_H

#include <stddef.h>

#include "math/estimate.h"

/* The difference of the means, by Welch's t. */
struct estimate shift_welch(const double *a, size_t na, const double *b, size_t nb);
/* The same with one variance for both, so that one side may be a single value. */
struct estimate shift_pooled(const double *a, size_t na, const double *b, size_t nb);
/*
 * The median of all differences (Hodges and Lehmann), with the interval that
 * inverts the Mann-Whitney test. Where there are too few values for ranks to
 * reach 95%, the interval is Student's.
 */
struct estimate shift_hodges_lehmann(const double *a, size_t na, const double *b, size_t nb);

#endif
