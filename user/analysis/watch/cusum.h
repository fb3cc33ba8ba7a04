/* SPDX-License-Identifier: GPL-2.0 */
/* Whether windows have left their model for good, or come back: Page's CUSUM, both ways. */
#ifndef FNCOST_ANALYSIS_WATCH_CUSUM_H
#define FNCOST_ANALYSIS_WATCH_CUSUM_H

#include "analysis/watch/window_model.h"

#define CUSUM_MEMORY 64

/* All zeros is no evidence either way. */
struct cusum {
	double away;		/* log likelihood ratios */
	double back;
	size_t streak;		/* the windows that @away rests on */
	double recent[CUSUM_MEMORY];
	size_t nr;
};

/* It takes at least @persist windows to give the evidence that is needed. */
void cusum_add(struct cusum *sum, const struct window_residual *residual, double threshold_pct,
	       unsigned int persist);
bool cusum_shifted(const struct cusum *sum);
bool cusum_returned(const struct cusum *sum);
/* Drop the evidence, so that either answer has to be earned again. */
void cusum_restart(struct cusum *sum);
/* The median change of the latest windows, as a log ratio; NAN if there are none. */
double cusum_change(const struct cusum *sum);

#endif
