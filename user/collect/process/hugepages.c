// SPDX-License-Identifier: GPL-2.0
#include <sys/prctl.h>

#include "collect/process/hugepages.h"

/* False too if we were started that way, which the workload should then inherit. */
static bool refused_by_us;

void hugepages_refuse(void)
{
	if (!prctl(PR_GET_THP_DISABLE, 0UL, 0UL, 0UL, 0UL))
		refused_by_us = !prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL);
}

void hugepages_lift_refusal(bool lifted)
{
	if (refused_by_us)
		prctl(PR_SET_THP_DISABLE, lifted ? 0UL : 1UL, 0UL, 0UL, 0UL);
}
