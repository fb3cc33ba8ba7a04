/* SPDX-License-Identifier: GPL-2.0 */
/* Runs that ended with status 0, but before their work was done. */
#ifndef FNCOST_ANALYSIS_VERDICT_EARLY_EXIT_H
#define FNCOST_ANALYSIS_VERDICT_EARLY_EXIT_H

#include "recording/recording.h"

/* Of NEW. */
struct early_exits {
	size_t nr;
	size_t runs;		/* that could be told */
	double calls_share;	/* that such a run made of BASE's; NAN if it shows by its score */
};

/* Runs with equal parameters have to have been given the same work. */
struct early_exits early_exits_find(const struct recording *base, const struct recording *new);

#endif
