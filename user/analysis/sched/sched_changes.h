/* SPDX-License-Identifier: GPL-2.0 */
/* The scheduler figures that differ between two recordings by more than their runs do. */
#ifndef FNCOST_ANALYSIS_SCHED_SCHED_CHANGES_H
#define FNCOST_ANALYSIS_SCHED_SCHED_CHANGES_H

#include "analysis/sched/sched_items.h"

struct sched_changes {
	struct sched_items changed;	/* with intervals; the CPUs' first, and then by size */
	size_t nr_tested;		/* 0 if a side has too few runs with statistics */
	bool enabled[NR_SIDES];		/* kernel.sched_schedstats was on */
};

/* A change below @threshold_pct is left out. @notes may be NULL. */
void sched_changes_find(struct sched_changes *changes, const struct recording *base,
			const struct recording *new, double threshold_pct, struct strlist *notes);
void sched_changes_clear(struct sched_changes *changes);

#endif
