// SPDX-License-Identifier: GPL-2.0
/* Misbehaves as it loads, to prove that the VM runner notices. For guests only. */
#include <linux/module.h>
#include <linux/slab.h>

static bool warn;
module_param(warn, bool, 0);
MODULE_PARM_DESC(warn, "Raise a warning");

static bool oops;
module_param(oops, bool, 0);
MODULE_PARM_DESC(oops, "Write through a null pointer");

static bool misuse;
module_param(misuse, bool, 0);
MODULE_PARM_DESC(misuse, "Make one mistake for each check of the debug kernel");

static bool leak;
module_param(leak, bool, 0);
MODULE_PARM_DESC(leak, "Lose some memory");

static DEFINE_MUTEX(first);
static DEFINE_MUTEX(second);

static void lock_both(struct mutex *outer, struct mutex *inner)
{
	mutex_lock(outer);
	mutex_lock(inner);
	mutex_unlock(inner);
	mutex_unlock(outer);
}

/* A report of lockdep's turns RCU's check off, and one of KASAN's turns both off. */
static void make_mistakes(void)
{
	static int __rcu *unprotected;
	char *byte = kzalloc(1, GFP_KERNEL);
	int bits = 32;

	preempt_disable();
	might_sleep();
	preempt_enable();

	WARN_ON(rcu_dereference(unprotected));
	lock_both(&first, &second);
	lock_both(&second, &first);

	OPTIMIZER_HIDE_VAR(byte);
	OPTIMIZER_HIDE_VAR(bits);
	if (byte)
		WRITE_ONCE(byte[0], READ_ONCE(byte[1]) + (1 << bits));
	kfree(byte);
}

static int __init fncost_fault_init(void)
{
	int *nowhere = NULL;

	WARN(warn, "planted warning\n");
	OPTIMIZER_HIDE_VAR(nowhere);
	if (oops)
		WRITE_ONCE(*nowhere, 1);
	if (misuse)
		make_mistakes();
	/* Several, since a stale pointer on some stack may hide one. */
	for (int i = 0; leak && i < 16; i++)
		if (!kmalloc(1000, GFP_KERNEL))
			return -ENOMEM;
	return 0;
}
module_init(fncost_fault_init);

MODULE_DESCRIPTION("Planted faults for the tests of fncost's VM runner");
MODULE_LICENSE("GPL");
