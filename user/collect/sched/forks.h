/* SPDX-License-Identifier: GPL-2.0 */
/* Which tasks descend from the processes that we start, by the kernel's fork events. */
#ifndef FNCOST_COLLECT_SCHED_FORKS_H
#define FNCOST_COLLECT_SCHED_FORKS_H

#include <stdbool.h>
#include <stdint.h>

#include "util/api.h"

/* The kernel's PID_MAX_LIMIT. */
#define MAX_TIDS (4U << 20)

struct forked_task {
	uint32_t pid : 31;	/* of its process; 0 for a task that is none of ours */
	uint32_t living : 1;	/* for the caller to clear */
};

struct forks {
	int fd;			/* readable when there is news */
	uint32_t self;
	struct forked_task *by_tid;	/* by thread ID; NULL unless open */
	uint32_t lowest;	/* the range of IDs that have been ours */
	uint32_t highest;
	bool overrun;		/* events were dropped */
};

int forks_open(struct forks *forks, struct error *err);
/* Take in the forks that have happened. */
void forks_update(struct forks *forks);
void forks_close(struct forks *forks);

/* Make room on the socket @fd for the events of some thousand tasks. */
void forks_grow_buffer(int fd);

#endif
