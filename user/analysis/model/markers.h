/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Functions that mark the work of a sweep. Heavy probing changes how a workload is
 * scheduled, so most counts of a survey say little about the runs that follow it.
 * One that the parameters alone settle holds in those too.
 */
#ifndef FNCOST_ANALYSIS_MODEL_MARKERS_H
#define FNCOST_ANALYSIS_MODEL_MARKERS_H

#include "analysis/model/fit.h"

/* Fill in @data's settled, from its @runs and their recording's dilation runs. */
void markers_find(struct dataset *data, const struct runs *runs);
/* The settled columns that stand for the others. The times, however noisy, have no say. */
struct columns markers_choose(const struct dataset *data, double budget_pct);

#endif
