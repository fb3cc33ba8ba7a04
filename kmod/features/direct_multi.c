// SPDX-License-Identifier: GPL-2.0
/* Until 6.4, the functions that give one ftrace_ops its direct calls ended in _multi. */
#include <linux/ftrace.h>

int test(struct ftrace_ops *ops)
{
	return register_ftrace_direct_multi(ops, 0);
}
