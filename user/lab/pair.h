/* SPDX-License-Identifier: GPL-2.0 */
/* Two kernels, booted in turn until the verdict on each workload is clear. */
#ifndef FNCOST_LAB_PAIR_H
#define FNCOST_LAB_PAIR_H

#include "lab/job.h"

/* The recordings of one workload. */
struct recorded {
	struct recording *rec;		/* of all its boots, or NULL */
	struct recording *first;	/* of the first alone */
	struct merger merger;
};

/* The boots of one kernel with one command line. Set the first two, and leave the rest zero. */
struct lab_side {
	struct kernel *kernel;
	const char *cmdline;
	struct recorded *workloads;	/* as the lab has them, once it has booted */
	size_t nr;
	size_t boots;
};

/* Set the sides, and leave the rest zero. */
struct pair {
	struct lab_side sides[NR_SIDES];
	struct comparison *comparisons;	/* of each workload, once it is measured */
	size_t nr;
};

/* Add a boot, for which @job says what to record. @role is for people, and @prefix for files. */
int lab_side_boot(struct lab *lab, struct lab_side *side, const char *prefix, const char *role,
		  struct job job, struct error *err);
void lab_side_clear(struct lab_side *side);

/*
 * Leaves the verdicts and the causes in the comparisons. With @confirm, one more boot a side then
 * times the causes. If the time is up once both have booted, that is no error.
 */
int pair_measure(struct lab *lab, struct pair *pair, bool confirm, struct error *err);
/* The recording that a later boot's of that workload is to be like. */
const struct recording *pair_pattern(const struct pair *pair, size_t workload);
/* As base.fnc and new.fnc, after @prefix and the workload's name. */
int pair_save(const struct lab_options *options, const struct pair *pair, const char *directory,
	      const char *prefix, struct error *err);
/* Whether that would replace no file. */
int pair_check_save(const struct lab_options *options, const char *directory, const char *prefix,
		    struct error *err);
void pair_clear(struct pair *pair);

#endif
