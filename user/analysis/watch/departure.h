/* SPDX-License-Identifier: GPL-2.0 */
/* Whether windows have left their model for good, or come back: Page's CUSUM, both ways. */
#ifndef FNCOST_ANALYSIS_WATCH_DEPARTURE_H
#define FNCOST_ANALYSIS_WATCH_DEPARTURE_H

#include "analysis/watch/expectation.h"

#define DEPARTURE_MEMORY 64

/* All zeros is no evidence either way. */
struct departure {
	double away;		/* log likelihood ratios */
	double back;
	size_t streak;		/* the windows that @away rests on */
	double recent[DEPARTURE_MEMORY];
	size_t nr;
};

/* It takes at least @persist windows to give the evidence that is needed. */
void departure_add(struct departure *d, const struct reading *reading, double threshold_pct,
		   unsigned int persist);
bool departure_lasts(const struct departure *d);
bool departure_is_over(const struct departure *d);
/* Drop the evidence, so that either answer has to be earned again. */
void departure_restart(struct departure *d);
/* The median change of the latest windows, as a log ratio; NAN if there are none. */
double departure_change(const struct departure *d);

#endif
