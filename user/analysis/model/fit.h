/* SPDX-License-Identifier: GPL-2.0 */
/* A run's time as a function of its counts. */
#ifndef FNCOST_ANALYSIS_MODEL_FIT_H
#define FNCOST_ANALYSIS_MODEL_FIT_H

#include "analysis/model/columns.h"
#include "math/api.h"

/* From the simplest. */
enum kind {
	KIND_NNLS,	/* a constant + the sum of calls x seconds per call, nothing negative */
	KIND_RIDGE,	/* the same with any sign */
	KIND_FOREST,	/* trees on the log of the time */
	NR_KINDS
};

struct fit {
	enum kind kind;
	struct columns columns;
	/* For each of them. A forest's only share its time out, by importance. */
	double *call_s;
	double constant_s;
	double least_s;		/* of any prediction */
	/* For NNLS: the most calls that were fitted, and how much of call_s may be chance. */
	double *most_calls;
	double *unsure_s;
	struct forest forest;
};

/*
 * The least-squares problem behind a fit: x w = 1, each row divided by its time
 * so that errors are relative. The last column is the constant.
 */
struct problem {
	struct matrix x;
	double *ones;
	double *ridge;
};

const char *kind_name(enum kind kind);

void problem_init(struct problem *problem, const struct dataset *data,
		  const struct columns *columns);
void problem_clear(struct problem *problem);

/* On @columns, or on all if that is NULL. A forest sorts its copy, the cheapest first. */
void fit_init(struct fit *fit, const struct dataset *data, const struct columns *columns,
	      enum kind kind);
void fit_clear(struct fit *fit);
/* How much the predictions move with each of the columns; for free(). */
double *fit_influence(const struct fit *fit, const struct dataset *data);
/* Seconds, for a row of any dataset with the same columns. Always positive. */
double fit_predict(const struct fit *fit, const struct dataset *data, size_t row);

#endif
