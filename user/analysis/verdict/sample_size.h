/* SPDX-License-Identifier: GPL-2.0 */
/* How much more has to be recorded to settle an inconclusive verdict. */
#ifndef FNCOST_ANALYSIS_VERDICT_SAMPLE_SIZE_H
#define FNCOST_ANALYSIS_VERDICT_SAMPLE_SIZE_H

#include "analysis/verdict/decision.h"

/* What has been recorded. */
struct design {
	size_t runs[NR_SIDES];
	size_t boots[NR_SIDES];
	bool same_boot;		/* a boot's luck cannot tell the sides apart */
	size_t base_boots;	/* if boots are added, BASE gets this many first */
};

/* To add to each side: runs, or else boots as long as those so far. */
struct sample_size {
	size_t runs[NR_SIDES];
	size_t boots[NR_SIDES];
	bool infeasible;		/* no affordable number would do */
};

/* All zero if @decision is clear, or cannot be helped by more of the same. */
struct sample_size sample_size_estimate(const struct decision *decision,
					const struct design *design);

#endif
