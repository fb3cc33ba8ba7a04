// SPDX-License-Identifier: GPL-2.0
/* Misbehaves as it loads, to prove that the VM runner notices. For guests only. */
#include <linux/module.h>

static bool warn;
module_param(warn, bool, 0);
MODULE_PARM_DESC(warn, "Raise a warning");

static bool oops;
module_param(oops, bool, 0);
MODULE_PARM_DESC(oops, "Write through a null pointer");

static int __init fncost_fault_init(void)
{
	int *nowhere = NULL;

	WARN(warn, "planted warning\n");
	OPTIMIZER_HIDE_VAR(nowhere);
	if (oops)
		WRITE_ONCE(*nowhere, 1);
	return 0;
}
module_init(fncost_fault_init);

MODULE_DESCRIPTION("Planted faults for the tests of fncost's VM runner");
MODULE_LICENSE("GPL");
