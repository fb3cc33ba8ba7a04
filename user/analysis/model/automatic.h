/* SPDX-License-Identifier: GPL-2.0 */
/* What "model --select auto" does. */
#ifndef FNCOST_ANALYSIS_MODEL_AUTOMATIC_H
#define FNCOST_ANALYSIS_MODEL_AUTOMATIC_H

#include "analysis/model/trial.h"

/*
 * Search for the few functions that the times call for, with a linear model and,
 * if the trial of @all the functions preferred one, with a forest. Up to six with
 * 5% of the calls are taken instead if they do nearly as well.
 */
void automatic_choose(struct trial *trial, const struct dataset *data, unsigned int kinds,
		      double budget_pct, const struct trial *all);

#endif
