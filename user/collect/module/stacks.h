/* SPDX-License-Identifier: GPL-2.0 */
/* A session's stack totals, with the addresses turned into names and offsets. */
#ifndef FNCOST_COLLECT_MODULE_STACKS_H
#define FNCOST_COLLECT_MODULE_STACKS_H

#include "collect/module/session.h"
#include "collect/module/symbols.h"

struct stack_pull {
	struct stack_total *totals;	/* by frame; for free() */
	size_t nr;
	double samples;			/* those that are lost, too */
	double lost;			/* to a full table */
	double throttles;		/* by perf, each until the next tick */
};

/* New frames go into @frames, below the root @event. */
int stacks_pull(const struct session *session, const struct symbols *symbols, const char *event,
		struct frames *frames, struct stack_pull *pull, struct error *err);

#endif
