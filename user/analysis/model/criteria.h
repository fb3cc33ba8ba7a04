/* SPDX-License-Identifier: GPL-2.0 */
/* The rules by which a model's functions can be chosen. */
#ifndef FNCOST_ANALYSIS_MODEL_CRITERIA_H
#define FNCOST_ANALYSIS_MODEL_CRITERIA_H

#include "analysis/model/fit.h"

/* Clustering takes memory for each pair of functions: 800 MB for this many. */
#define MAX_CORRELATED 20000

enum criterion {
	CRITERION_AUTO,
	CRITERION_ENTROPY,
	CRITERION_COV,
	CRITERION_CORRELATION,
	CRITERION_SIGNIFICANCE,
	CRITERION_STATIC,
	CRITERION_ALL,
	NR_CRITERIA
};

/* A union of criteria is a mask. */
#define CRITERION_BIT(criterion) (1U << (criterion))

const char *criterion_name(enum criterion criterion);
/* Such as "entropy+cov". The caller frees it. */
char *criteria_name(unsigned int criteria);

/*
 * The columns that @criterion keeps, the best first. @static_scores has a score
 * for each function of the recording. It cannot do CRITERION_AUTO.
 */
struct columns criterion_choose(enum criterion criterion, const struct dataset *data,
				const double *static_scores);

#endif
