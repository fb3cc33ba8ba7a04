/* SPDX-License-Identifier: GPL-2.0 */
/* A set of functions, chosen once from all the runs and afresh without each fold of them. */
#ifndef FNCOST_ANALYSIS_MODEL_CHOICE_H
#define FNCOST_ANALYSIS_MODEL_CHOICE_H

#include "analysis/model/fit.h"

/* With fewer runs nothing is held out. */
#define MIN_VALIDATION_RUNS 5
#define MAX_FOLDS 10

struct choice {
	struct columns whole;
	struct columns in_fold[MAX_FOLDS];
	size_t nr_folds;	/* 0 if the runs are too few */
};

typedef struct columns choice_fn(const struct dataset *data, const void *context);

/* Whether each run is in @fold or, without @inside, whether it is not; for free(). */
bool *choice_fold_rows(const struct dataset *data, size_t fold, bool inside);

/* With no columns. */
void choice_init(struct choice *choice, const struct dataset *data);
void choice_init_all(struct choice *choice, const struct dataset *data);
/* This leaves @whole empty, which is all that a validation needs. */
void choice_init_folds(struct choice *choice, const struct dataset *data, choice_fn *choose,
		       const void *context);
void choice_init_by(struct choice *choice, const struct dataset *data, choice_fn *choose,
		    const void *context);
void choice_clear(struct choice *choice);

/* Add those columns of @more, in their order, that are new, fit the budget and @most in all. */
void choice_extend(struct choice *choice, const struct choice *more, const struct dataset *data,
		   double budget_pct, size_t most);

#endif
