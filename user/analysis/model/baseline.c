// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/baseline.h"

/* Up to this many functions are all kept: one that BASE did not need may be what NEW changed. */
#define MAX_UNPRUNED 32
/* The part of the other side's runs that may be outside of what a forest learnt. */
#define MAX_OUTSIDE 0.1
/* Below this mean error a linear model is exact enough for so many runs, and far quicker. */
#define LINEAR_ENOUGH_PCT 5
/* A count with less of a forest's importance may be anything. */
#define MIN_IMPORTANCE 0.02

static bool forest_covers(const struct dataset *base, const struct dataset *other)
{
	double *outside = vector_create(other->calls.rows);
	struct fit fit;
	double nr = 0;

	fit_init(&fit, base, NULL, KIND_FOREST);
	for (size_t k = 0; k < fit.columns.nr; k++) {
		size_t col = fit.columns.items[k];
		struct range range = dataset_range(base, col);

		if (fit.forest.importance[k] < MIN_IMPORTANCE)
			continue;
		for (size_t i = 0; i < other->calls.rows; i++)
			outside[i] += !range_covers(range, matrix_col(&other->calls, col)[i]);
	}
	for (size_t i = 0; i < other->calls.rows; i++)
		nr += outside[i] > 0;
	fit_clear(&fit);
	free(outside);
	return nr <= MAX_OUTSIDE * (double)other->calls.rows;
}

void baseline_fit(struct fit *fit, struct validation *v, const struct dataset *base,
		  const struct dataset *other)
{
	const struct strategy all = { .method = METHOD_ALL };
	const struct strategy few = { METHOD_STEPWISE, .limits = { INFINITY, MAX_CHOSEN } };
	struct validation tried;

	validation_init(v, base, &all, KIND_BIT(KIND_NNLS));
	if (base->calls.cols > MAX_UNPRUNED) {
		validation_init(&tried, base, &few, KIND_BIT(KIND_NNLS));
		validation_replace_if(v, &tried, tried.residual_pct < v->residual_pct);
	}
	if (base->calls.rows >= MIN_FOREST_RUNS && v->error_pct >= LINEAR_ENOUGH_PCT) {
		validation_init(&tried, base, &all, KIND_BIT(KIND_FOREST));
		validation_replace_if(v, &tried,
				      validation_beats(&tried, v) && forest_covers(base, other));
	}
	fit_init(fit, base, &v->choice.whole, v->kind);
}
