/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_MATH_LSQ_H
#define FNCOST_MATH_LSQ_H

#include "math/estimate.h"
#include "math/matrix.h"

/*
 * Least squares of @y on the columns of @x, which need not be independent.
 * Leaves the residuals in @y and returns the rank, or -EDOM.
 */
int lsq_residuals(const struct matrix *x, double *y);
/*
 * The coefficient of @term when @y is regressed on it and on @others. Its value
 * is NAN if @others determine @term.
 */
struct estimate lsq_coefficient(const struct matrix *others, const double *term, const double *y);
/*
 * The two-sided p-value of each column's coefficient. Returns -EDOM unless the
 * columns are independent, and fewer than the rows.
 */
int lsq_p_values(const struct matrix *x, const double *y, double *p);
/*
 * The covariance of the coefficients, where each row of @x has been divided by the sd of its
 * error and each coefficient has a normal prior with that @prior_sd. The columns need not be
 * independent.
 */
struct matrix lsq_covariance(const struct matrix *x, const double *prior_sd);

#endif
