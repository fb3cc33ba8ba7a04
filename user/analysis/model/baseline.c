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

static struct strategy validate_linear(struct validation *v, const struct dataset *data)
{
	struct strategy all = { METHOD_ALL, INFINITY }, few = { METHOD_STEPWISE, INFINITY };
	struct validation pruned;

	validation_init(v, data, &all);
	if (data->calls.cols <= MAX_UNPRUNED)
		return all;
	validation_init(&pruned, data, &few);
	if (!(pruned.residual_pct < v->residual_pct)) {
		validation_clear(&pruned);
		return all;
	}
	validation_clear(v);
	*v = pruned;
	return few;
}

static bool covers(const struct fit *fit, const struct dataset *base, const struct dataset *other)
{
	double *outside = vector_create(other->calls.rows);
	double nr = 0;

	for (size_t k = 0; k < fit->columns.nr; k++) {
		size_t col = fit->columns.items[k];
		struct range range = dataset_range(base, col);

		if (fit->forest.importance[k] < MIN_IMPORTANCE)
			continue;
		for (size_t i = 0; i < other->calls.rows; i++)
			outside[i] += !range_covers(range, matrix_col(&other->calls, col)[i]);
	}
	for (size_t i = 0; i < other->calls.rows; i++)
		nr += outside[i] > 0;
	free(outside);
	return nr <= MAX_OUTSIDE * (double)other->calls.rows;
}

void baseline_fit(struct fit *fit, struct validation *v, const struct dataset *base,
		  const struct dataset *other)
{
	struct strategy strategy = validate_linear(v, base);
	struct validation tried;
	struct fit forest;

	fit_init(fit, base, strategy_choose(&strategy, base));
	if (base->calls.rows < MIN_FOREST_RUNS || v->error_pct < LINEAR_ENOUGH_PCT)
		return;
	validation_init_kind(&tried, base, &(struct strategy){ METHOD_ALL, INFINITY }, KIND_FOREST);
	if (!validation_beats(&tried, v)) {
		validation_clear(&tried);
		return;
	}
	fit_init_kind(&forest, base, columns_all(base), KIND_FOREST);
	if (covers(&forest, base, other)) {
		fit_clear(fit);
		*fit = forest;
		validation_clear(v);
		*v = tried;
	} else {
		fit_clear(&forest);
		validation_clear(&tried);
	}
}
