/* SPDX-License-Identifier: GPL-2.0 */
/* Two reports on the scheduler, side by side. */
#ifndef FNCOST_ANALYSIS_SCHED_SCHED_DIFF_H
#define FNCOST_ANALYSIS_SCHED_SCHED_DIFF_H

#include "analysis/sched/sched_changes.h"
#include "analysis/sched/sched_report.h"

/* A core, package, node or CPU that has the same CPUs on both sides. */
struct sched_pair {
	size_t division;
	const struct sched_group *group;	/* NEW's */
	struct sched_items figures;
};

struct sched_diff {
	const struct sched_report *sides[NR_SIDES];
	struct sched_items all;
	struct sched_pair *pairs;		/* none unless both sides have the same CPUs */
	size_t nr_pairs;
	struct sched_changes changes;		/* of all CPUs, if both sides have several runs */
	struct strlist notes;
};

/* @diff points into both. @restricted: they leave out some of their recordings' CPUs. */
void sched_diff_init(struct sched_diff *diff, const struct sched_report *base,
		     const struct sched_report *new, bool restricted);
void sched_diff_clear(struct sched_diff *diff);

#endif
