/* SPDX-License-Identifier: GPL-2.0 */
/* How much work the runs did, for workloads whose time does not tell. */
#ifndef FNCOST_ANALYSIS_WORK_H
#define FNCOST_ANALYSIS_WORK_H

#include "analysis/sides.h"

/* What ends a run. */
enum bound {
	BOUND_UNKNOWN,
	BOUND_WORK,	/* a set amount of work is done */
	BOUND_TIME,	/* a set time is up, however much was done */
};

/*
 * For each run, the log of its work on an arbitrary scale: the median over the
 * busy functions that both sides counted, clocks aside. For free(); NULL if no
 * function is busy.
 */
double *work_log_amounts(const struct sides *sides);
enum bound work_bound(const struct sides *sides);

#endif
