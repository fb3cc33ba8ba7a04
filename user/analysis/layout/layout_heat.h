/* SPDX-License-Identifier: GPL-2.0 */
/* Which parts of the functions that ran are hot. */
#ifndef FNCOST_ANALYSIS_LAYOUT_LAYOUT_HEAT_H
#define FNCOST_ANALYSIS_LAYOUT_LAYOUT_HEAT_H

#include "analysis/layout/layout.h"

/* In a full recording, a function that was probed and never called. */
#define ENTRY_IDLE (-2)

/* While this is in use, the layout's hot[] has every function that ran. */
struct heat {
	struct layout *layout;
	long *entry[NR_SIDES];	/* by function of the image: its index in hot[]; else < 0 */
	bool measured;		/* a recording, whose counts agree with each other */
	double most_calls;
	double least_visits;
};

/* Read their code, settle the arcs between them, and set their spans and visits. */
void heat_find_spans(const struct heat *heat);

#endif
