/* SPDX-License-Identifier: GPL-2.0 */
/* A whole recording as one row of a series. */
#ifndef FNCOST_ANALYSIS_RESULT_H
#define FNCOST_ANALYSIS_RESULT_H

#include "analysis/compare.h"
#include "recording/api.h"

/*
 * Add a row with the time and the metrics of @rec, as they would be for the
 * work that @first did. @first has its time-driven functions marked, and may be @rec.
 */
void result_add(struct series *series, const struct recording *first, const struct recording *rec,
		const struct compare_options *options);

#endif
