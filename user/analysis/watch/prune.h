/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_WATCH_PRUNE_H
#define FNCOST_ANALYSIS_WATCH_PRUNE_H

#include "recording/api.h"

/*
 * Choose, within @budget_pct, among the functions that all the model runs of
 * @rec counted, and drop the counts of the rest. Returns the overhead of those
 * that are left, which is over the budget only if no function fits it.
 */
double prune_model_runs(struct recording *rec, double budget_pct);

#endif
