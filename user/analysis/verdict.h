/* SPDX-License-Identifier: GPL-2.0 */
/* The rule that turns a measured change into an answer. */
#ifndef FNCOST_ANALYSIS_VERDICT_H
#define FNCOST_ANALYSIS_VERDICT_H

#include "analysis/split.h"

enum verdict {
	VERDICT_INCONCLUSIVE,
	VERDICT_UNCHANGED,
	VERDICT_REGRESSION,
	VERDICT_IMPROVEMENT,
};

enum judged { JUDGED_NOTHING, JUDGED_COST, JUDGED_TOTAL };

struct ruling {
	enum verdict verdict;
	enum judged judged;
	struct estimate change;	/* a log ratio */
	const char *basis;	/* why that was judged; NULL if nothing was */
	const char *caveat;	/* why the verdict is not what its interval suggests, or NULL */
};

const char *verdict_name(enum verdict verdict);
/* NULL for JUDGED_NOTHING. */
const char *judged_name(enum judged judged);

/* @same_inputs: runs with equal parameters were given the same work to do. */
struct ruling verdict_rule(const struct split *split, double threshold_pct, bool same_inputs);
struct ruling verdict_unable(const char *why);

#endif
