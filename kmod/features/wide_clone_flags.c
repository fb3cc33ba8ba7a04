// SPDX-License-Identifier: GPL-2.0
/* 6.18 made the flags a u64. With CFI, a probe of another type is an oops. */
#include <linux/sched.h>
#include <trace/events/task.h>

void test(void (*probe)(void *data, struct task_struct *task, u64 clone_flags))
{
	check_trace_callback_type_task_newtask(probe);
}
