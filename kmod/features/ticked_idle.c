// SPDX-License-Identifier: GPL-2.0
/* Kernels with this time idleness only while the tick is stopped. Otherwise the tick samples it. */
#include <linux/kernel_stat.h>

bool test(void)
{
	return kcpustat_idle_dyntick();
}
