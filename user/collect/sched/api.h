/* SPDX-License-Identifier: GPL-2.0 */
/* The scheduler's statistics, from the live system. */
#ifndef FNCOST_COLLECT_SCHED_API_H
#define FNCOST_COLLECT_SCHED_API_H

#include "collect/sched/sched_meter.h"
#include "collect/sched/sched_sysctl.h"
#include "collect/sched/tasks.h"
#include "collect/sched/wakeups.h"

#endif
