/* SPDX-License-Identifier: GPL-2.0 */
/* The scheduler figures of two sides, paired up across versions and topologies. */
#ifndef FNCOST_ANALYSIS_SCHED_SCHED_ITEMS_H
#define FNCOST_ANALYSIS_SCHED_SCHED_ITEMS_H

#include "analysis/runs/api.h"
#include "analysis/sched/sched_group.h"

struct sched_item {
	enum sched_section section;
	size_t index;
	char level[NR_SIDES][LEVEL_NAME_LEN];	/* "" outside the levels, or if a side has none */
	double value[NR_SIDES];			/* in a mean run */
	struct estimate change;			/* in percent; infinite if it rose from zero */
	const char *incomparable;		/* why there is no change, or NULL */
};

struct sched_items {
	struct sched_item *items;		/* for free() */
	size_t nr;
};

/* List each figure that either group has, with no values yet. Those of a level are together. */
void sched_items_list(struct sched_items *list, const struct sched_group *base,
		      const struct sched_group *new);
/* NAN if @group, which is of that side, lacks it. */
double sched_item_value(const struct sched_item *item, enum side side,
			const struct sched_group *group);
/* The kernel's name for its level if a side has one, or else "domainN"; or "". */
const char *sched_item_level(const struct sched_item *item);

#endif
