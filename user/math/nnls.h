/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_MATH_NNLS_H
#define FNCOST_MATH_NNLS_H

#include "math/matrix.h"

/*
 * Minimise |y - Xw|^2 + sum(ridge[j] * w[j]^2) with every w[j] >= 0, by Lawson
 * and Hanson's active-set method. @ridge may be NULL. Returns -EDOM for input
 * that is not finite, and -ERANGE, with the best @w so far, if it does not
 * converge; with over 512 columns and no ridge, if it needs over 100 weights or
 * 400 steps.
 */
int nnls_fit(const struct matrix *x, const double *y, const double *ridge, double *w);

#endif
