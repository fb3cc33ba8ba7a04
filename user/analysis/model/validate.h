/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing a model's functions, and judging the choice on runs that it never saw. */
#ifndef FNCOST_ANALYSIS_MODEL_VALIDATE_H
#define FNCOST_ANALYSIS_MODEL_VALIDATE_H

#include "analysis/model/choice.h"

/* With fewer a forest is fitted only when it is asked for. */
#define MIN_FOREST_RUNS 50

enum method {
	METHOD_ALL,		/* every column */
	METHOD_STEPWISE,	/* the few that the times call for */
	METHOD_DIVERSE,		/* those, and others for runs that are yet to come */
};

struct strategy {
	enum method method;
	double budget_pct;
};

enum quality {
	QUALITY_UNKNOWN,	/* too few runs */
	QUALITY_EXPLAINS,
	QUALITY_STEADY,		/* the times hardly vary: there is nothing to explain */
	QUALITY_NOTHING,	/* they vary, and the counts do not tell how */
};

struct validation {
	double *predicted_s;	/* each run by a model that never saw it; NULL if too few */
	double r2;
	double residual_pct;	/* the sd of log(time / predicted) */
	double error_pct;	/* the mean of its absolute value */
	double spread_pct;	/* the sd of log(time) */
	enum quality quality;
};

const char *quality_name(enum quality quality);
struct columns strategy_choose(const struct strategy *strategy, const struct dataset *data);
/* Cross-validate, choosing the functions afresh in each fold. */
void validation_init(struct validation *v, const struct dataset *data,
		     const struct strategy *strategy);
void validation_init_kind(struct validation *v, const struct dataset *data,
			  const struct strategy *strategy, enum kind kind);
/* The same for a choice already made. Sorts each fold's columns by their influence in its fit. */
void validation_init_choice(struct validation *v, const struct dataset *data,
			    struct choice *choice, enum kind kind);
void validation_copy(struct validation *to, const struct validation *from,
		     const struct dataset *data);
void validation_clear(struct validation *v);
/* Whether the error of @v is enough below that of a @simpler model to prefer it. */
bool validation_beats(const struct validation *v, const struct validation *simpler);

#endif
