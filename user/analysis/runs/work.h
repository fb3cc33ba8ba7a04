/* SPDX-License-Identifier: GPL-2.0 */
/* How much work the runs did, for workloads whose time does not tell. */
#ifndef FNCOST_ANALYSIS_RUNS_WORK_H
#define FNCOST_ANALYSIS_RUNS_WORK_H

#include "analysis/runs/run_table.h"

/* What ends a run. */
enum bound {
	BOUND_UNKNOWN,
	BOUND_WORK,	/* a set amount of work is done */
	BOUND_TIME,	/* a set time is up, however much was done */
};

/* The busy functions that both sides counted, time-driven ones aside. */
struct busy {
	int (*functions)[NR_SIDES];
	double *calls;		/* in a mean run of BASE */
	size_t nr;
};

struct busy work_find_busy(const struct run_table *sides);
void busy_clear(struct busy *busy);
/*
 * For each run, the log of its work on an arbitrary scale: the median over the
 * busy functions. For free(); NULL if there are none.
 */
double *work_log_amounts(const struct run_table *sides);
/* The log of a NEW run's work over a BASE run's; 0 if that is not known. */
double work_log_ratio(const struct run_table *sides);
/* The log of how much longer slowed probes made a run; NAN if that was not tried. */
double work_slowed_log_time(const struct recording *rec);
enum bound work_bound(const struct run_table *sides);

#endif
