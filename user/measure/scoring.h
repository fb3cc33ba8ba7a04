/* SPDX-License-Identifier: GPL-2.0 */
/* Turns what the workload printed into the metrics of its run. */
#ifndef FNCOST_MEASURE_SCORING_H
#define FNCOST_MEASURE_SCORING_H

#include "import/bench/api.h"

/* For the last run of @rec. It is an error if a pattern has never matched. */
int scoring_take(struct recording *rec, const struct score_patterns *patterns, const char *output,
		 struct error *err);

#endif
