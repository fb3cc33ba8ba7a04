/* SPDX-License-Identifier: GPL-2.0 */
/* Regression by extremely randomised trees (Geurts, Ernst and Wehenkel). */
#ifndef FNCOST_MATH_FOREST_H
#define FNCOST_MATH_FOREST_H

#include <stdint.h>

#include "math/matrix.h"

struct forest_options {
	const size_t *cols;	/* the columns that the trees may use */
	size_t nr_cols;
	size_t nr_trees;
	uint64_t seed;
};

struct forest {
	struct forest_node *nodes;	/* the first @nr_trees are the roots */
	size_t nr_nodes;
	size_t nr_trees;
	double *importance;		/* each of the columns' share of what the splits gained */
};

/* @x needs a row. */
void forest_fit(struct forest *forest, const struct matrix *x, const double *y,
		const struct forest_options *options);
void forest_clear(struct forest *forest);
/* For a row of any matrix with the same columns. Never outside the range of the fitted y. */
double forest_predict(const struct forest *forest, const struct matrix *x, size_t row);
/*
 * The mean absolute error when each tree is grown without a quarter of the rows
 * and predicts those. It takes four trees and two rows.
 */
double forest_held_out_error(const struct matrix *x, const double *y,
			     const struct forest_options *options);

#endif
