/* SPDX-License-Identifier: GPL-2.0 */
/* Totals of the kernel's stacks, taken whenever an event overflows. No sample leaves its CPU. */
#ifndef FNCOST_STACKS_H
#define FNCOST_STACKS_H

#include <linux/sizes.h>

#include "hotplug.h"
#include "pmu.h"
#include "scope.h"

/* Of a CPU's table: room for some 4,000 different stacks. */
#define FNCOST_STACKS_BYTES SZ_512K

struct fncost_stack {
	u64 weight;		/* the events that its samples stand for */
	u64 samples;
	u32 next;		/* in its hash chain, as a position; or 0 */
	u16 kind;		/* enum fncost_stack_kind */
	u16 depth;
	unsigned long ip[];	/* from the interrupted instruction outwards */
};

struct fncost_stacks {
	struct fncost_hotplug hotplug;
	struct fncost_pmu pmu;
	u32 interval_ns;	/* the mean between two samples; 0 if the session takes none */
	bool enabled;
	const struct fncost_scope *scope;
	struct fncost_stack_table **tables;	/* by CPU; NULL outside the scope */
};

int fncost_stacks_start(struct fncost_stacks *stacks, const struct fncost_scope *scope,
			struct netlink_ext_ack *extack);
/* Before the scope is freed. Undoes a failed start, too. */
void fncost_stacks_free(struct fncost_stacks *stacks);

/* The stack of @cpu at @position, which starts at 0; NULL after the last. Any CPU may read it. */
const struct fncost_stack *fncost_stacks_at(const struct fncost_stacks *stacks, int cpu,
					    u32 position);

static inline u32 fncost_stack_bytes(unsigned int depth)
{
	return sizeof(struct fncost_stack) + depth * sizeof(unsigned long);
}

#endif
