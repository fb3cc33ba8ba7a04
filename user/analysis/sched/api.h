/* SPDX-License-Identifier: GPL-2.0 */
/* The scheduler's statistics, and how they changed. */
#ifndef FNCOST_ANALYSIS_SCHED_API_H
#define FNCOST_ANALYSIS_SCHED_API_H

#include "analysis/sched/sched_changes.h"
#include "analysis/sched/sched_diff.h"

#endif
