/* SPDX-License-Identifier: GPL-2.0 */
/* The rule that turns a measured change into an answer. */
#ifndef FNCOST_ANALYSIS_VERDICT_VERDICT_H
#define FNCOST_ANALYSIS_VERDICT_VERDICT_H

#include "analysis/verdict/split.h"

enum verdict {
	VERDICT_INCONCLUSIVE,
	VERDICT_UNCHANGED,
	VERDICT_REGRESSION,
	VERDICT_IMPROVEMENT,
};

enum judged { JUDGED_NOTHING, JUDGED_COST, JUDGED_TOTAL, JUDGED_METRIC };

/* What keeps a verdict inconclusive, if more runs can settle it. */
enum doubt { DOUBT_NONE, DOUBT_RUNS, DOUBT_CHANGE, DOUBT_STALLS };

struct standard {
	double threshold_pct;
	double false_alarms;	/* how often an unchanged system may be a regression */
	double false_passes;	/* how often a change just at the threshold may be unchanged */
};

struct ruling {
	enum verdict verdict;
	enum judged judged;
	struct estimate change;	/* a log ratio; positive is worse */
	const char *basis;	/* why that was judged; NULL if nothing was */
	const char *caveat;	/* why the verdict is not what its interval suggests, or NULL */
	const char *metric;	/* with JUDGED_METRIC */
	bool by_stalls;		/* @change is the mean over all runs, as some stalled */
	struct stalls stalls;	/* those, or the ones of DOUBT_STALLS */
	enum doubt doubt;
	struct standard standard;
};

const char *verdict_name(enum verdict verdict);
/* NULL for JUDGED_NOTHING. */
const char *judged_name(enum judged judged);

enum verdict verdict_classify(struct estimate log_ratio, struct standard standard);
/* The ruling on one figure. */
struct ruling verdict_judge(enum judged judged, struct estimate log_ratio, struct standard standard,
			    const char *basis);
bool verdict_volume_changed(const struct split *split, double threshold_pct);
/* @same_inputs: runs with equal parameters were given the same work to do. */
struct ruling verdict_rule(const struct split *split, struct standard standard, bool same_inputs);
/* Robust figures are deaf to a delay that hits a minority of the runs, however long it is. */
struct ruling verdict_heed_stalls(struct ruling ruling, const struct stalls *stalls, enum judged on);
/* The stalls that go with a ruling on the cost, or on the total. */
const struct stalls *verdict_stalls(const struct split *split, enum judged judged);
struct ruling verdict_overrule(struct ruling ruling, enum doubt doubt, const char *why);
struct ruling verdict_unable(const char *why);

#endif
