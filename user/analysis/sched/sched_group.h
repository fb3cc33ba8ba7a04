/* SPDX-License-Identifier: GPL-2.0 */
/* Scheduler statistics, summed over some CPUs and by level of domain. */
#ifndef FNCOST_ANALYSIS_SCHED_SCHED_GROUP_H
#define FNCOST_ANALYSIS_SCHED_SCHED_GROUP_H

#include "analysis/sched/sched_figures.h"

#define LEVEL_NAME_LEN 32

struct sched_level {
	char name[LEVEL_NAME_LEN];	/* "MC" or "NUMA2"; before version 17, "domain1" */
	bool named;			/* by the kernel */
	const struct sched_domain *widest;
	size_t width;			/* the CPUs in that */
	bool partial;			/* a domain was rebuilt */
	struct sched_figures figures;
	size_t nr_rows;			/* that are in the sums */
};

struct sched_group {
	int id;				/* of the CPU, core, package or node; -1 for all CPUs */
	struct cpulist cpus;
	bool partial;			/* one of them was offline for a while */
	bool wrapped;			/* 32-bit counters went round unseen */
	struct sched_figures figures;	/* SECTION_TASKS only for all CPUs */
	struct sched_level *levels;	/* narrowest first */
	size_t nr_levels;
	struct wakeup_bucket *buckets;	/* ascending; their @cpu means nothing */
	size_t nr_buckets;
};

/* What all the groups of one struct schedstat share. */
struct sched_source {
	const struct schedstat *stat;
	double seconds;			/* that it covers, or NAN */
	struct mask_rank *ranks;
	size_t nr_ranks;
};

void sched_source_init(struct sched_source *source, const struct schedstat *stat, double seconds);
void sched_source_clear(struct sched_source *source);

/* Takes over @cpus, or with NULL sums all. The group points into the source's statistics. */
void sched_group_init(struct sched_group *group, const struct sched_source *source, int id,
		      struct cpulist *cpus);
void sched_group_clear(struct sched_group *group);
/* NULL if the group has no level of that name. */
const struct sched_level *sched_group_level(const struct sched_group *group, const char *name);

#endif
