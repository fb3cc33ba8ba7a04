/* SPDX-License-Identifier: GPL-2.0 */
/* The change in a run's CPU time, split so that the parts add up to it. */
#ifndef FNCOST_ANALYSIS_BLAME_PARTS_H
#define FNCOST_ANALYSIS_BLAME_PARTS_H

#include "analysis/blame/cause.h"

/* In ns a run, summed over CPUs. What the recordings do not show is NAN, and is in @unexplained. */
struct cpu_parts {
	struct estimate whole;
	double functions;	/* the causes that are functions */
	struct estimate entry;
	struct estimate user;
	double unexplained;
};

/* What the search for causes among the functions found that bears on the parts. */
struct timed_findings {
	bool sought;
	bool work_varies;	/* as in struct contrast, like the last */
	double cpu_ns;		/* of a mean one of its BASE runs, without the probes */
	double moved_to_entry_ns;
};

/* Measure the parts, and add entry code and user time to @causes if they changed. */
void cpu_parts_find(struct cpu_parts *parts, struct causes *causes, const struct recording *base,
		    const struct recording *new, struct timed_findings timed);

#endif
