/* SPDX-License-Identifier: GPL-2.0 */
/* The events of two recordings as one table, with a row for each function in each run. */
#ifndef FNCOST_ANALYSIS_DIAGNOSE_OBSERVATIONS_H
#define FNCOST_ANALYSIS_DIAGNOSE_OBSERVATIONS_H

#include "analysis/diagnose/event_meaning.h"
#include "analysis/runs/api.h"

struct observed_run {
	char *label;
	size_t boot;		/* in its recording */
	size_t setting;		/* runs with equal parameters share one */
};

/* A subject: a function, or a function on one CPU. Its rows are in the order of the runs. */
struct observed {
	const char *name;
	int cpu;		/* -1 for all */
	size_t first;		/* row */
	size_t nr_base;
	size_t nr;		/* of both sides */
};

struct observation {
	size_t subject;
	size_t run;
	double calls;		/* if they are not counted, the run's size against a usual one */
	double measured;	/* how many of them */
};

struct observations {
	struct strlist events;		/* that both sides have */
	const struct event_meaning **meanings;	/* of each */
	int instructions;		/* index in events, or -1 */
	bool *is_ratio;			/* for each event: no count, and so taken as it is */
	bool self;			/* probed callees are left out */
	bool calls_counted;
	struct observed_run *runs;	/* BASE's first */
	size_t nr_base_runs;
	size_t nr_runs;
	size_t nr_settings;
	struct observed *subjects;
	size_t nr_subjects;
	struct observation *rows;
	size_t nr;
	/* These have a column of events for each row. NAN was not measured. */
	struct matrix per_call;
	struct matrix sampling_error;
};

/* @obs points into both recordings. What had to be left out is added to @notes. */
void observations_init(struct observations *obs, const struct recording *base,
		       const struct recording *new, bool per_cpu, struct strlist *notes);
void observations_clear(struct observations *obs);

/* Whether any run counted an event; with @per_cpu, for each CPU. */
bool recording_has_events(const struct recording *rec, bool per_cpu);

#endif
