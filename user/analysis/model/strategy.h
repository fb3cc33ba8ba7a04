/* SPDX-License-Identifier: GPL-2.0 */
/* The ways to choose a model's functions from a table of runs. */
#ifndef FNCOST_ANALYSIS_MODEL_STRATEGY_H
#define FNCOST_ANALYSIS_MODEL_STRATEGY_H

#include "analysis/model/criteria.h"
#include "analysis/model/stepwise.h"

enum method {
	METHOD_ALL,		/* every column, whatever the limits */
	METHOD_STEPWISE,	/* the few that the times call for */
	METHOD_EAGER,		/* those, and likely ones */
	METHOD_NONLINEAR,	/* the few that a forest calls for */
	METHOD_DIVERSE,		/* the eager ones, and others for runs that are yet to come */
	METHOD_CRITERION,	/* the best by a criterion, as far as the budget goes */
};

struct strategy {
	enum method method;
	struct limits limits;
	enum criterion criterion;
	const double *static_scores;
};

struct columns strategy_choose(const struct strategy *strategy, const struct dataset *data);

#endif
