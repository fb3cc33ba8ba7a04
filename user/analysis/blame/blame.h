/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions account for the change from one recording to another. */
#ifndef FNCOST_ANALYSIS_BLAME_BLAME_H
#define FNCOST_ANALYSIS_BLAME_BLAME_H

#include "analysis/blame/cause.h"
#include "analysis/blame/entries.h"
#include "analysis/blame/parts.h"

/* Code that one build has in another place, which is no change in the work. */
struct move {
	const char *name[NR_SIDES];	/* NULL on the side that has it inlined */
	bool guessed;
};

struct blame {
	struct causes causes;	/* by rank */
	const char *reason;	/* why there are none, or NULL */
	bool from_stacks;	/* no call was timed, so waiting was not seen */
	struct cpu_parts parts;
	struct kernel_entries entries;
	struct move *moves;
	size_t nr_moves;
};

/* @direction is as for causes_rank(). @blame points into the recordings. */
void blame_find(struct blame *blame, const struct recording *base, const struct recording *new,
		int direction);
void blame_clear(struct blame *blame);

#endif
