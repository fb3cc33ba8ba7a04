/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_MODEL_DIVERSE_H
#define FNCOST_ANALYSIS_MODEL_DIVERSE_H

#include "analysis/model/fit.h"

/*
 * Spend what @chosen leaves of @budget_pct on functions that stand for the rest
 * of the workload, whether or not these runs' times needed them.
 */
void diverse_extend(struct columns *chosen, const struct dataset *data, double budget_pct);

#endif
