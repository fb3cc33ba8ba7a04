/* SPDX-License-Identifier: GPL-2.0 */
/* How much work the runs did, for workloads whose time does not tell. */
#ifndef FNCOST_ANALYSIS_WORK_H
#define FNCOST_ANALYSIS_WORK_H

#include "analysis/sides.h"

/*
 * For each run, the log of its work on an arbitrary scale: the median over the
 * busy functions that both sides counted, clocks aside. For free(); NULL if no
 * function is busy.
 */
double *work_log_amounts(const struct sides *sides);
/* Whether the command runs for a set time, however much work it gets done. */
bool work_time_is_fixed(const struct sides *sides);

#endif
