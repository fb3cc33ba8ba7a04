// SPDX-License-Identifier: GPL-2.0
#include <linux/cpuhotplug.h>
#include <linux/list.h>

#include "hotplug.h"

static enum cpuhp_state state;

static int on_cpu_prepare(unsigned int cpu, struct hlist_node *node)
{
	struct fncost_hotplug *hotplug = container_of(node, struct fncost_hotplug, node);

	return hotplug->prepare(hotplug, cpu);
}

int fncost_hotplug_start(struct fncost_hotplug *hotplug,
			 int (*prepare)(struct fncost_hotplug *hotplug, unsigned int cpu))
{
	hotplug->prepare = prepare;
	return cpuhp_state_add_instance(state, &hotplug->node);
}

void fncost_hotplug_stop(struct fncost_hotplug *hotplug)
{
	if (!hlist_unhashed(&hotplug->node))
		cpuhp_state_remove_instance_nocalls(state, &hotplug->node);
}

int fncost_hotplug_module_init(void)
{
	int ret = cpuhp_setup_state_multi(CPUHP_BP_PREPARE_DYN, "fncost:prepare", on_cpu_prepare,
					  NULL);

	if (ret < 0)
		return ret;
	state = ret;
	return 0;
}

void fncost_hotplug_module_exit(void)
{
	cpuhp_remove_multi_state(state);
}
