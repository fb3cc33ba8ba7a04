/* SPDX-License-Identifier: GPL-2.0 */
/* Two kernels, booted in turn until the verdict is clear. */
#ifndef FNCOST_LAB_PAIR_H
#define FNCOST_LAB_PAIR_H

#include "lab/job.h"

/* The boots of one kernel with one command line. Set the first two, and leave the rest zero. */
struct lab_side {
	struct kernel *kernel;
	const char *cmdline;
	struct recording *rec;		/* all of them, or NULL */
	struct recording *first;	/* the first alone */
	struct merger merger;
	size_t boots;
};

struct pair {
	struct lab_side sides[NR_SIDES];
	struct comparison comparison;
	bool judged;
};

/* Add a boot, for which @job says what to record. @role is for people, and @prefix for files. */
int lab_side_boot(struct lab *lab, struct lab_side *side, const char *prefix, const char *role,
		  struct job job, struct error *err);
void lab_side_clear(struct lab_side *side);

/*
 * Leaves the verdict and the causes in the comparison. With @confirm, one more boot a side then
 * times the causes. If the time is up once both have booted, that is no error.
 */
int pair_measure(struct lab *lab, struct pair *pair, bool confirm, struct error *err);
/* The recording that a later boot is to be like. */
const struct recording *pair_pattern(const struct pair *pair);
/* As base.fnc and new.fnc, after @prefix. */
int pair_save(const struct pair *pair, const char *directory, const char *prefix,
	      struct error *err);
/* Whether that would replace no file. */
int pair_check_save(const char *directory, const char *prefix, struct error *err);
void pair_clear(struct pair *pair);

#endif
