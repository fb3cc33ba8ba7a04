// SPDX-License-Identifier: GPL-2.0
/* 6.12 returned a handle, split off the wait for handlers, and dropped the filter's context. */
#include <linux/sched.h>
#include <linux/uprobes.h>

void test(struct inode *inode, struct uprobe_consumer *consumer)
{
	uprobe_unregister_nosync(uprobe_register(inode, 0, 0, consumer), consumer);
}
