// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/clock.h>

#include "handler.h"

DEFINE_PER_CPU(bool, fncost_in_handler);

void fncost_handler_stamp(const struct fncost_sampler *sampler, struct fncost_stamp *stamp)
{
	stamp->value[FNCOST_QUANTITY_CPU_NS] = sched_clock();
	stamp->valid = fncost_pmu_read(&sampler->pmu, &stamp->value[FNCOST_QUANTITY_EVENT]);
}
