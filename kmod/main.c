// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

#include "busy.h"
#include "hibernate.h"
#include "hotplug.h"
#include "netlink.h"
#include "pmu.h"
#include "registry.h"

static int __init fncost_init(void)
{
	int err;

	err = fncost_hibernate_module_init();
	if (err)
		return err;
	err = fncost_busy_module_init();
	if (err)
		goto exit_hibernate;
	err = fncost_hotplug_module_init();
	if (err)
		goto exit_busy;
	err = fncost_pmu_module_init();
	if (err)
		goto exit_hotplug;
	err = fncost_registry_module_init();
	if (err)
		goto exit_pmu;
	err = genl_register_family(&fncost_family);
	if (err)
		goto exit_registry;
	return 0;

exit_registry:
	fncost_registry_module_exit();
exit_pmu:
	fncost_pmu_module_exit();
exit_hotplug:
	fncost_hotplug_module_exit();
exit_busy:
	fncost_busy_module_exit();
exit_hibernate:
	fncost_hibernate_module_exit();
	return err;
}

/* Each session holds a reference, so none is left. */
static void __exit fncost_exit(void)
{
	genl_unregister_family(&fncost_family);
	fncost_registry_module_exit();
	fncost_pmu_module_exit();
	fncost_hotplug_module_exit();
	fncost_busy_module_exit();
	fncost_hibernate_module_exit();
}

module_init(fncost_init);
module_exit(fncost_exit);

MODULE_DESCRIPTION("Per-CPU call counts and sampled costs of kernel functions");
MODULE_LICENSE("GPL");
