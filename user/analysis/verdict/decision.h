/* SPDX-License-Identifier: GPL-2.0 */
/* The rule that turns a measured change into an answer. */
#ifndef FNCOST_ANALYSIS_VERDICT_DECISION_H
#define FNCOST_ANALYSIS_VERDICT_DECISION_H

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

struct tolerance {
	double threshold_pct;
	double false_alarms;	/* how often an unchanged system may be a regression */
	double false_passes;	/* how often a change just at the threshold may be unchanged */
};

struct decision {
	enum verdict verdict;
	enum judged judged;
	struct estimate change;	/* a log ratio; positive is worse */
	const char *basis;	/* why that was judged; NULL if nothing was */
	const char *caveat;	/* why the verdict is not what its interval suggests, or NULL */
	const char *metric;	/* with JUDGED_METRIC */
	bool by_stalls;		/* @change is the mean over all runs, as some stalled */
	struct stalls stalls;	/* those, or the ones of DOUBT_STALLS */
	enum doubt doubt;
	struct tolerance tolerance;
};

static inline bool verdict_is_change(enum verdict verdict)
{
	return verdict == VERDICT_REGRESSION || verdict == VERDICT_IMPROVEMENT;
}

const char *verdict_name(enum verdict verdict);
/* From 1 up. Of several verdicts, the most severe stands for all. */
int verdict_severity(enum verdict verdict);
/* NULL for JUDGED_NOTHING. */
const char *judged_name(enum judged judged);

enum verdict verdict_classify(struct estimate log_ratio, struct tolerance tolerance);
/* The decision on one figure. */
struct decision verdict_judge(enum judged judged, struct estimate log_ratio,
			      struct tolerance tolerance, const char *basis);
bool verdict_volume_changed(const struct split *split, double threshold_pct);
/* @same_inputs: runs with equal parameters were given the same work to do. */
struct decision verdict_rule(const struct split *split, struct tolerance tolerance,
			     bool same_inputs);
/* Robust figures do not show a delay that hits a minority of the runs, however long it is. */
struct decision verdict_with_stalls(struct decision decision, const struct stalls *stalls,
				    enum judged on);
/* The stalls that go with a decision on the cost, or on the total. */
const struct stalls *verdict_stalls(const struct split *split, enum judged judged);
struct decision verdict_doubt(struct decision decision, enum doubt doubt, const char *why);
struct decision verdict_unable(const char *why);

#endif
