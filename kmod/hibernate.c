// SPDX-License-Identifier: GPL-2.0
/*
 * The image of a hibernating kernel is taken several calls deep, and resumes
 * above them. A hook on one of those would stay on the task, and send the next
 * hooked return to its address.
 */
#include <linux/suspend.h>

#include "hibernate.h"

bool fncost_hibernating __read_mostly;

static int on_power_event(struct notifier_block *block, unsigned long event, void *unused)
{
	if (event == PM_HIBERNATION_PREPARE || event == PM_POST_HIBERNATION)
		WRITE_ONCE(fncost_hibernating, event == PM_HIBERNATION_PREPARE);
	return NOTIFY_DONE;
}

static struct notifier_block notifier = { .notifier_call = on_power_event };

int fncost_hibernate_module_init(void)
{
	return register_pm_notifier(&notifier);
}

void fncost_hibernate_module_exit(void)
{
	unregister_pm_notifier(&notifier);
}
