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

int fncost_busy_module_init(void);
void fncost_busy_module_exit(void);

#endif
