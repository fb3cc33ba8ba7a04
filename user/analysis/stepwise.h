/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_STEPWISE_H
#define FNCOST_ANALYSIS_STEPWISE_H

#include "analysis/fit.h"

/*
 * The few columns that explain the times best for what they cost to count,
 * within @budget_pct, which may be INFINITY. None, if none beats chance.
 * With @eager it takes likely ones too, for a later fit to try on new runs.
 */
struct columns stepwise_choose(const struct dataset *data, double budget_pct, bool eager);

#endif
