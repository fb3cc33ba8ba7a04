/* SPDX-License-Identifier: GPL-2.0 */
/* The benchmark's own figures on both sides, each judged by itself. */
#ifndef FNCOST_ANALYSIS_VERDICT_SCORECARD_H
#define FNCOST_ANALYSIS_VERDICT_SCORECARD_H

#include "analysis/verdict/verdict.h"

struct scored {
	const char *name;		/* BASE's */
	struct metric traits;
	double median[NR_SIDES];
	size_t runs[NR_SIDES];		/* that have it */
	bool bare;			/* those had no probes */
	bool modelled;			/* it is the yardstick, and is judged as that */
	bool coarse;		/* the score, but with so few digits that the clock stands for it */
	struct estimate change;		/* of the value: a log ratio */
	struct stalls stalls;		/* runs in which it was far worse than in the others */
	double step;			/* of its rounding, if that matters: see rounding_step() */
	struct ruling ruling;		/* JUDGED_NOTHING if it is only shown */
};

struct scorecard {
	struct scored *items;
	size_t nr;
	size_t nr_judged;
};

/* The metrics that both sides have, from the @bare runs if there are enough. */
void scorecard_init(struct scorecard *card, const struct yardstick *yardstick,
		    const struct sides *sides, const struct sides *bare, struct strlist *notes);
/* Judge them, with @standard's false alarms shared among them. */
void scorecard_judge(struct scorecard *card, struct standard standard);
/* The worst of them and of @on_time, which is the ruling by the yardstick. */
struct ruling scorecard_decide(const struct scorecard *card, struct ruling on_time);
void scorecard_clear(struct scorecard *card);

#endif
