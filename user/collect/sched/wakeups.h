/* SPDX-License-Identifier: GPL-2.0 */
/* The module's histogram of the time from wake-up to running. */
#ifndef FNCOST_COLLECT_SCHED_WAKEUPS_H
#define FNCOST_COLLECT_SCHED_WAKEUPS_H

#include "collect/module/api.h"
#include "recording/api.h"

/* Start a session that times the wake-ups in @scope. End it with session_stop(). */
int wakeups_start(struct session *session, struct netlink *link, const struct scope *scope,
		  struct error *err);
/* Add the histogram so far to @stat. @lost is set to the wake-ups that could not be timed. */
int wakeups_read(const struct session *session, struct schedstat *stat, uint64_t *lost,
		 struct error *err);

#endif
