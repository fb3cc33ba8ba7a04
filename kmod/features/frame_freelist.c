// SPDX-License-Identifier: GPL-2.0
/* Before 6.7, all CPUs take a kretprobe's free instances from one list. */
#include <linux/kprobes.h>

size_t test(void)
{
	return sizeof(struct freelist_head);
}
