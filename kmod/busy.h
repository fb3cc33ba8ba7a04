/* SPDX-License-Identifier: GPL-2.0 */
/* How long a CPU has been busy, more finely than /proc/stat tells. */
#ifndef FNCOST_BUSY_H
#define FNCOST_BUSY_H

#include <linux/types.h>

/*
 * Only differences mean anything. False if the kernel does not know, as without NOHZ.
 * Call under cpus_read_lock(), for a CPU that is online.
 */
bool fncost_busy_ns(int cpu, u64 *ns);
/* A kernel that only samples idle time knows it from the first get to the last put. */
int fncost_busy_get(void);
void fncost_busy_put(void);

int fncost_busy_module_init(void);
void fncost_busy_module_exit(void);

#endif
