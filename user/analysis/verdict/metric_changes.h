/* SPDX-License-Identifier: GPL-2.0 */
/* The benchmark's own figures on both sides, each judged by itself. */
#ifndef FNCOST_ANALYSIS_VERDICT_METRIC_CHANGES_H
#define FNCOST_ANALYSIS_VERDICT_METRIC_CHANGES_H

#include "analysis/verdict/decision.h"

struct metric_change {
	const char *name;		/* BASE's */
	struct metric traits;
	double median[NR_SIDES];
	size_t runs[NR_SIDES];		/* that have it */
	bool bare;			/* those had no probes */
	bool modelled;			/* it is the response, and is judged as that */
	bool coarse;		/* the score, but with so few digits that the clock stands for it */
	struct estimate change;		/* of the value: a log ratio */
	struct stalls stalls;		/* runs in which it was far worse than in the others */
	double step;			/* of its rounding, if that matters: see rounding_step() */
	struct decision decision;		/* JUDGED_NOTHING if it is only shown */
};

struct metric_changes {
	struct metric_change *items;
	size_t nr;
	size_t nr_judged;
	bool alone;	/* the runs have no time */
};

/* The metrics that both sides have, from the bare runs if there are enough. */
void metric_changes_init(struct metric_changes *all, const struct compared_runs *runs,
			 struct strlist *notes);
/* Judge them, with @tolerance's false alarms shared among them. */
void metric_changes_judge(struct metric_changes *all, struct tolerance tolerance);
/* The worst of them and of @primary, which is the decision by the response. */
struct decision metric_changes_decide(const struct metric_changes *all, struct decision primary);
void metric_changes_clear(struct metric_changes *all);

#endif
