/* SPDX-License-Identifier: GPL-2.0 */
/* Whether windows have left their model for good, or come back: Page's CUSUM, both ways. */
#ifndef FNCOST_ANALYSIS_WATCH_CUSUM_H
#define FNCOST_ANALYSIS_WATCH_CUSUM_H

#include "analysis/watch/window_model.h"

#define DEPARTURE_MEMORY 64

/* All zeros is no evidence either way. */
struct cusum {
	double away;		/* log likelihood ratios */
	double back;
	size_t streak;		/* the windows that @away rests on */
	double recent[DEPARTURE_MEMORY];
	size_t nr;
};

/* It takes at least @persist windows to give the evidence that is needed. */
void cusum_add(struct cusum *d, const struct window_residual *reading, double threshold_pct,
		   unsigned int persist);
bool cusum_shifted(const struct cusum *d);
bool cusum_returned(const struct cusum *d);
/* Drop the evidence, so that either answer has to be earned again. */
void cusum_restart(struct cusum *d);
/* The median change of the latest windows, as a log ratio; NAN if there are none. */
double cusum_change(const struct cusum *d);

#endif
