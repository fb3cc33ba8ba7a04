/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_MODEL_CANDIDATES_H
#define FNCOST_ANALYSIS_MODEL_CANDIDATES_H

#include "recording/recording.h"
#include "util/error.h"

/*
 * From a survey with its clocks marked, the functions to count until real times
 * can tell which are worth @budget_pct. They cost up to four times that.
 */
int candidates_select(const struct recording *rec, double budget_pct, struct probe_set *set,
		      struct error *err);

#endif
