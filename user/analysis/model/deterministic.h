/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Functions whose count the parameters of a sweep determine. Heavy probing changes how a
 * workload is scheduled, so most counts of a survey say little about the runs that follow
 * it. These hold in those too.
 */
#ifndef FNCOST_ANALYSIS_MODEL_DETERMINISTIC_H
#define FNCOST_ANALYSIS_MODEL_DETERMINISTIC_H

#include "analysis/model/columns.h"

/* Fill in @data's deterministic, from its @runs and their recording's dilation runs. */
void deterministic_find(struct dataset *data, const struct runs *runs);
/* Those such columns that stand for the others. The times, however noisy, have no say. */
struct columns deterministic_choose(const struct dataset *data, double budget_pct);

#endif
