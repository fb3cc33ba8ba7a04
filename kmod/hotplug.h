/* SPDX-License-Identifier: GPL-2.0 */
/* Memory for each CPU that runs. Virtual machines have hundreds of possible CPUs that never do. */
#ifndef FNCOST_HOTPLUG_H
#define FNCOST_HOTPLUG_H

#include <linux/types.h>

struct fncost_hotplug {
	struct hlist_node node;
	int (*prepare)(struct fncost_hotplug *hotplug, unsigned int cpu);
};

/*
 * Call @prepare for each online CPU, and from then on before each start of one, which an error
 * prevents. It runs under the hotplug lock, and may sleep.
 */
int fncost_hotplug_start(struct fncost_hotplug *hotplug,
			 int (*prepare)(struct fncost_hotplug *hotplug, unsigned int cpu));
/* It may also be all zeros. */
void fncost_hotplug_stop(struct fncost_hotplug *hotplug);

int fncost_hotplug_module_init(void);
void fncost_hotplug_module_exit(void);

#endif
