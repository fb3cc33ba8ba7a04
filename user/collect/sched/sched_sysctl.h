/* SPDX-License-Identifier: GPL-2.0 */
/* kernel.sched_schedstats, turned on for a while. */
#ifndef FNCOST_COLLECT_SCHED_SCHED_SYSCTL_H
#define FNCOST_COLLECT_SCHED_SCHED_SYSCTL_H

#include "collect/process/api.h"
#include "util/api.h"

/* All zeros if there is nothing to put back. */
struct sched_sysctl {
	struct guard guard;	/* turns it off if we die first */
	int fd;
};

/* Does nothing if it is on already. */
int sched_sysctl_enable(struct sched_sysctl *sysctl, struct error *err);
void sched_sysctl_restore(struct sched_sysctl *sysctl);

#endif
