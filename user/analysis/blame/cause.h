/* SPDX-License-Identifier: GPL-2.0 */
/* The changes in a contrast that are too clear and too large to be chance. */
#ifndef FNCOST_ANALYSIS_BLAME_CAUSE_H
#define FNCOST_ANALYSIS_BLAME_CAUSE_H

#include "analysis/blame/displacement.h"

enum cause_kind {
	CAUSE_CALLS,
	CAUSE_INSTRUCTIONS,
	CAUSE_CYCLES,	/* the same instructions, run slower */
	CAUSE_TIME,	/* one of those two, with no PMU to tell which */
	CAUSE_WAITING,
	CAUSE_NEW,
	CAUSE_GONE,
	CAUSE_LAYOUT,	/* cycles, in code that moved */
};

enum confirmation { NOT_RETESTED, CONFIRMED, NOT_CONFIRMED };

struct cause {
	const char *function;		/* NEW's name, if it has one */
	const char *base_function;	/* NULL if BASE has none */
	enum cause_kind kind;
	bool victim;			/* it waits for something else */
	struct estimate change_ns;	/* in a run, summed over CPUs or tasks */
	double run_pct;			/* of a BASE run's CPU time; for waiting, of its time */
	double share_pct;		/* of the change in CPU time or waiting; < 0 against it */
	double calls[NR_SIDES];
	double ns_per_call[NR_SIDES];	/* NAN where it did not run */
	struct strlist path;		/* from the outermost caller to the function */
	enum confirmation confirmation;	/* by the suspects runs */
	struct displacement displacement;	/* for CAUSE_LAYOUT */
};

struct causes {
	struct cause *items;
	size_t nr;
};

const char *cause_kind_name(enum cause_kind kind);
/* A change in the CPU time of a call of @subject, as a cause, whether it is clear or not. */
struct cause cause_of_cost(const struct contrast *contrast, const struct subject *subject);
/* In no order. The names point into the recordings. */
void causes_find(struct causes *causes, const struct contrast *contrast);
/* Origins before victims; and slower first if @direction is 1, faster if -1, the larger if 0. */
void causes_rank(struct causes *causes, int direction);
void causes_clear(struct causes *causes);

#endif
