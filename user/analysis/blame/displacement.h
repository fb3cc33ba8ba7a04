/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a function got slower by being moved. */
#ifndef FNCOST_ANALYSIS_BLAME_DISPLACEMENT_H
#define FNCOST_ANALYSIS_BLAME_DISPLACEMENT_H

#include "analysis/blame/contrast.h"

/* What to record to confirm it. */
#define FRONT_END_EVENTS "L1-icache-load-misses,iTLB-load-misses,branch-misses"

struct displacement {
	int64_t bytes;		/* how far it moved */
	const char *event;	/* the front-end event that confirms it; NULL if only suspected */
	double event_per_call[NR_SIDES];
	bool events_recorded;	/* some front-end event was measured on both sides */
};

/* Whether @subject moved, and takes more cycles for the same calls and instructions. */
bool displacement_find(struct displacement *found, const struct contrast *contrast,
		       const struct subject *subject);
bool event_is_front_end(const char *name);

#endif
