/* SPDX-License-Identifier: GPL-2.0 */
/* How long a CPU has been busy, more finely than /proc/stat tells. */
#ifndef FNCOST_BUSY_H
#define FNCOST_BUSY_H

#include <linux/types.h>

/* Call before fncost_busy_ns(). What it attaches stays until the module is unloaded. */
int fncost_busy_start(void);
/* Only differences mean anything. False if the kernel does not know, as without NOHZ. */
bool fncost_busy_ns(int cpu, u64 *ns);

void fncost_busy_module_exit(void);

#endif
