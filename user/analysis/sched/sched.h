/* SPDX-License-Identifier: GPL-2.0 */
/* The scheduler's statistics: of one recording, and from one to another. */
#ifndef FNCOST_ANALYSIS_SCHED_SCHED_H
#define FNCOST_ANALYSIS_SCHED_SCHED_H

#include "analysis/sched/sched_changes.h"
#include "analysis/sched/sched_diff.h"
#include "analysis/sched/sched_report.h"

#endif
