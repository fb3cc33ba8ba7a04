// SPDX-License-Identifier: GPL-2.0
/* 6.13 gave both handlers a cookie. */
#include <linux/sched.h>
#include <linux/uprobes.h>

int test(struct uprobe_consumer *consumer, struct pt_regs *regs, __u64 *cookie)
{
	return consumer->handler(consumer, regs, cookie);
}
