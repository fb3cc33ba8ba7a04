// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/clock.h>

#include "arch.h"
#include "handler.h"

DEFINE_PER_CPU(bool, fncost_in_handler);

/* A virtual PMU traps at each read, so the time between a start and a stop has none. */
void fncost_stamp_start(const struct fncost_pmu *pmu, struct fncost_stamp *stamp)
{
	stamp->valid = fncost_pmu_read(pmu, &stamp->value[FNCOST_QUANTITY_EVENT]);
	stamp->value[FNCOST_QUANTITY_CPU_NS] = sched_clock();
	fncost_clock_fence();
}

void fncost_stamp_stop(const struct fncost_pmu *pmu, struct fncost_stamp *stamp)
{
	fncost_clock_fence();
	stamp->value[FNCOST_QUANTITY_CPU_NS] = sched_clock();
	stamp->valid = fncost_pmu_read(pmu, &stamp->value[FNCOST_QUANTITY_EVENT]);
}
