/* SPDX-License-Identifier: GPL-2.0 */
/* Cross-validation: a choice of functions, judged on runs that it never saw. */
#ifndef FNCOST_ANALYSIS_MODEL_VALIDATE_H
#define FNCOST_ANALYSIS_MODEL_VALIDATE_H

#include "analysis/model/strategy.h"

/* With fewer runs nothing is held out. */
#define MIN_VALIDATION_RUNS 5
/* With fewer a forest is fitted only when it is asked for. */
#define MIN_FOREST_RUNS 50
#define MAX_FOLDS 10

/* A set of kinds is a mask. */
#define KIND_BIT(kind) (1U << (kind))

/* Functions that were chosen once from all the runs, and afresh without each fold of them. */
struct choice {
	struct columns whole;
	struct columns in_fold[MAX_FOLDS];
};

enum quality {
	QUALITY_UNKNOWN,	/* too few runs */
	QUALITY_EXPLAINS,
	QUALITY_STEADY,		/* the times hardly vary: there is nothing to explain */
	QUALITY_NOTHING,	/* they vary, and the counts do not tell how */
};

struct validation {
	struct choice choice;	/* in each fold, from the function that its fit leant on most */
	size_t nr_folds;	/* 0 if the runs are too few */
	enum kind kind;		/* that the rest is about */
	double *predicted_s;	/* each run by a model that never saw it; NULL if too few */
	double r2;
	double residual_pct;	/* the sd of log(time / predicted) */
	double error_pct;	/* the mean of its absolute value */
	double spread_pct;	/* the sd of log(time) */
	enum quality quality;
	double kind_r2[NR_KINDS];	/* NAN for one that was not tried */
	double kind_error_pct[NR_KINDS];
};

const char *quality_name(enum quality quality);

/* columns_extend() for each of the sets. A choice starts as zeros. */
void choice_extend(struct choice *choice, const struct choice *more, const struct dataset *data,
		   double budget_pct, size_t most);

/* One of @kinds is kept over a simpler one only if it clearly beats it. */
void validation_init(struct validation *v, const struct dataset *data,
		     const struct strategy *strategy, unsigned int kinds);
/* The same for a choice already made, which it takes over. */
void validation_init_choice(struct validation *v, const struct dataset *data, struct choice choice,
			    unsigned int kinds);
void validation_clear(struct validation *v);
/* Whether the error of @v is enough below that of a @simpler model to prefer it. */
bool validation_beats(const struct validation *v, const struct validation *simpler);
/* Leave @other in @v if @better, and clear the one that lost. */
void validation_replace_if(struct validation *v, struct validation *other, bool better);
/* The size of each held-out log residual, for free(); all NAN if there are none. */
double *validation_errors(const struct validation *v, const struct dataset *data);

#endif
