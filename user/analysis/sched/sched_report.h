/* SPDX-License-Identifier: GPL-2.0 */
/* All that a recording says about the scheduler, summed over its runs. */
#ifndef FNCOST_ANALYSIS_SCHED_SCHED_REPORT_H
#define FNCOST_ANALYSIS_SCHED_SCHED_REPORT_H

#include "analysis/runs/api.h"
#include "analysis/sched/sched_group.h"

/* The ways to divide the CPUs: by each enum sched_place, and one by one. */
enum { BY_CPU = NR_PLACES, NR_DIVISIONS };

struct sched_division {
	struct sched_group *groups;	/* none if the topology is unknown */
	size_t nr;
};

/* One task, or all those of one name. */
struct sched_task_row {
	const struct sched_task *task;
	double figures[NR_TASK_FIGURES];
};

struct sched_report {
	const struct recording *rec;
	size_t nr_runs;
	struct schedstat *stat;		/* their sum */
	double jiffies;			/* NAN if the figures count from the boot */
	double seconds;			/* NAN for copies of /proc/schedstat */
	bool enabled;			/* kernel.sched_schedstats was on */
	struct sched_group all;
	struct sched_division divisions[NR_DIVISIONS];
	struct sched_task_row *tasks;	/* longest run time first, like the next */
	struct sched_task_row *commands;
	size_t nr_commands;
	struct strlist notes;
};

/*
 * Of the model runs that have statistics, as for a verdict; or else the least probed that do.
 * @cpus, unless empty, limits the report. @report points into @rec.
 */
int sched_report_init(struct sched_report *report, const struct recording *rec,
		      const struct cpulist *cpus, struct error *err);
void sched_report_clear(struct sched_report *report);
/* "cpu", "core", "package" or "node". */
const char *sched_division_name(size_t division);

#endif
