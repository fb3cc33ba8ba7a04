/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_MODEL_STEPWISE_H
#define FNCOST_ANALYSIS_MODEL_STEPWISE_H

#include "analysis/model/fit.h"

#define MAX_CHOSEN 8
/* Errors below this share of a run are not worth a probe. */
#define GOOD_ENOUGH 0.001

struct limits {
	double budget_pct;	/* may be INFINITY */
	size_t functions;	/* at most MAX_CHOSEN */
};

/* What the log of the squared error must fall by to earn that overhead. */
double stepwise_price(double overhead_pct);
/*
 * The few columns that explain the times best for what they cost to count. None,
 * if none beats chance. With @eager it takes likely ones too, for a later fit to
 * try on new runs.
 */
struct columns stepwise_choose(const struct dataset *data, const struct limits *limits, bool eager);

#endif
