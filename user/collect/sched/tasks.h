/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The scheduler's figures for every thread of the processes that we start and
 * their descendants. The kernel sends them as each exits, so none is too brief.
 */
#ifndef FNCOST_COLLECT_SCHED_TASKS_H
#define FNCOST_COLLECT_SCHED_TASKS_H

#include "recording/api.h"

struct tasks;

/* Returns NULL if they cannot be had. Notes in @rec tell what is missing, and why. */
struct tasks *tasks_start(struct recording *rec);
/* Add them to @stat, with those that are still running, and free @tasks. Either may be NULL. */
void tasks_stop(struct tasks *tasks, struct schedstat *stat, struct recording *rec);

#endif
