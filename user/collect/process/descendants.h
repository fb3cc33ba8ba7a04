/* SPDX-License-Identifier: GPL-2.0 */
/* The processes that a workload starts, however it detaches them, and their end. */
#ifndef FNCOST_COLLECT_PROCESS_DESCENDANTS_H
#define FNCOST_COLLECT_PROCESS_DESCENDANTS_H

#include <sys/types.h>

#include "util/api.h"

/*
 * From here on, each child that we start is the workload's, and is ended even
 * if we are killed. Call this before there is a second thread.
 */
int descendants_watch(struct error *err);
/* The child that has been started, or 0 once it has been waited for. */
void descendants_set_command(pid_t pid);
/* End those that are left, and add their names to @names, once each. -EBUSY if one stays. */
int descendants_end(struct strlist *names, struct error *err);
void descendants_unwatch(void);

#endif
