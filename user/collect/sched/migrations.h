/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Each task's moves between CPUs. Its exit record lacks them, and a perf
 * counter on the task would slow every context switch, so they are taken from
 * the tracepoint sched_migrate_task, which costs nothing until a task moves.
 */
#ifndef FNCOST_COLLECT_SCHED_MIGRATIONS_H
#define FNCOST_COLLECT_SCHED_MIGRATIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "util/api.h"

struct migration_ring {
	int fd;			/* readable when the ring is filling up */
	void *map;
};

/* All zeros is closed. */
struct migrations {
	struct migration_ring *rings;
	size_t nr_rings;
	size_t tid_offset;	/* in the tracepoint's record */
	uint32_t *counts;	/* by thread ID */
	bool overrun;		/* events were dropped */
};

int migrations_open(struct migrations *migrations, struct error *err);
/* Add the moves that have happened to the counts. */
void migrations_update(struct migrations *migrations);
void migrations_close(struct migrations *migrations);

#endif
