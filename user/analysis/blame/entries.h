/* SPDX-License-Identifier: GPL-2.0 */
/* The change in CPU time by the way in which the kernel came to run. */
#ifndef FNCOST_ANALYSIS_BLAME_ENTRIES_H
#define FNCOST_ANALYSIS_BLAME_ENTRIES_H

#include "analysis/blame/contrast.h"

/* A system call, as strace spells it; a fault; an interrupt; or a kernel thread. */
struct kernel_entry {
	char *name;
	struct estimate change_ns;	/* in a run, summed over CPUs */
	double ns[NR_SIDES];
};

struct kernel_entries {
	struct kernel_entry *items;	/* those that clearly changed, the most slowed first */
	size_t nr;
};

/* After effects_measure(). */
void kernel_entries_find(struct kernel_entries *entries, const struct contrast *contrast);
void kernel_entries_clear(struct kernel_entries *entries);

#endif
