/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Ridge regression with a free constant, on columns scaled to a variance of 1.
 * The error of row i is multiplied by scale[i]; only the scales' ratios matter.
 */
#ifndef FNCOST_MATH_RIDGE_H
#define FNCOST_MATH_RIDGE_H

#include "math/matrix.h"

struct ridge_problem {
	const struct matrix *x;
	const size_t *cols;	/* the columns to use */
	size_t nr_cols;
	const double *y;
	const double *scale;
};

/*
 * The power of ten, from 0.001 to 100,000, with the least leave-one-out error.
 * With over 128 columns it is judged on 128 of the rows.
 */
double ridge_penalty(const struct ridge_problem *problem);
/*
 * @w gets a weight for each column, and then the constant. With over 128 columns
 * this takes at most 40 conjugate-gradient steps, so the work is linear in the rows.
 */
void ridge_fit(const struct ridge_problem *problem, double penalty, double *w);

#endif
