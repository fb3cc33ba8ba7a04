/* SPDX-License-Identifier: GPL-2.0 */
/* The changes in a contrast that are too clear and too large to be chance. */
#ifndef FNCOST_ANALYSIS_BLAME_CAUSE_H
#define FNCOST_ANALYSIS_BLAME_CAUSE_H

#include "analysis/blame/displacement.h"
#include "binary/api.h"

enum cause_kind {
	CAUSE_CALLS,
	CAUSE_INSTRUCTIONS,
	CAUSE_CYCLES,	/* the same instructions, run slower */
	CAUSE_TIME,	/* one of those two, with no PMU to tell which */
	CAUSE_WAITING,
	CAUSE_NEW,
	CAUSE_GONE,
	CAUSE_LAYOUT,	/* cycles, in code that moved */
	CAUSE_ENTRY,	/* the ways into the kernel and out of it, which ftrace cannot see */
	CAUSE_USER,
};

enum confirmation { NOT_RETESTED, CONFIRMED, NOT_CONFIRMED };

struct cause_line {
	struct source_line source;
	double share_pct;		/* of the cause's samples, on the side where it is slower */
};

struct cause {
	const char *function;		/* NEW's name, if it has one */
	const char *base_function;	/* NULL if BASE has none */
	bool guessed;			/* that it is BASE's function, under another name */
	enum cause_kind kind;
	bool victim;			/* it waits for something else */
	struct estimate change_ns;	/* in a run, summed over CPUs or tasks */
	double run_pct;			/* of a BASE run's CPU time; for waiting, of its time */
	double share_pct;		/* of the change in CPU time or waiting; < 0 against it */
	double calls[NR_SIDES];
	double ns_per_call[NR_SIDES];	/* NAN where it did not run */
	struct strlist path;		/* from the outermost caller to the function */
	struct strlist callees[NR_SIDES];	/* that it calls more on that side, dearest first */
	enum confirmation confirmation;	/* by the suspects runs */
	struct displacement displacement;	/* for CAUSE_LAYOUT */
	struct cause_line *lines;	/* the commonest first */
	size_t nr_lines;
	struct strlist commits;		/* "HASH SUBJECT" of those that changed it, the closest first */
};

struct causes {
	struct cause *items;
	size_t nr;
	double all_ns[2];	/* every likely change, named or not: in CPU time, and in waiting */
};

const char *cause_kind_name(enum cause_kind kind);
/* A change in the CPU time of a call of @subject, as a cause, whether it is clear or not. */
struct cause cause_of_cost(const struct contrast *contrast, const struct subject *subject);
/* In no order. The names point into the recordings. */
void causes_find(struct causes *causes, const struct contrast *contrast);
/* Set the share of each. */
void causes_weigh(struct causes *causes);
/* Origins before victims; and slower first if @direction is 1, faster if -1, the larger if 0. */
void causes_rank(struct causes *causes, int direction);
void cause_clear(struct cause *cause);
void causes_clear(struct causes *causes);

#endif
