/* SPDX-License-Identifier: GPL-2.0 */
/* The model of one recording by which the runs of another are judged. */
#ifndef FNCOST_ANALYSIS_MODEL_BASELINE_H
#define FNCOST_ANALYSIS_MODEL_BASELINE_H

#include "analysis/model/validate.h"

/*
 * Fit @base by NNLS and, from MIN_FOREST_RUNS, by a forest, and keep the one with
 * the smaller held-out error. A forest is blind beyond the counts that it learnt,
 * so it is not used if many runs of @other, which has the same columns, lie there.
 */
void baseline_fit(struct fit *fit, struct validation *v, const struct dataset *base,
		  const struct dataset *other);

#endif
