/* SPDX-License-Identifier: GPL-2.0 */
/* What surrounds each run of a command: its time limit, and the end of what it leaves behind. */
#ifndef FNCOST_MEASURE_SUPERVISOR_H
#define FNCOST_MEASURE_SUPERVISOR_H

#include "analysis/runs/api.h"
#include "collect/process/api.h"

struct supervisor {
	/* For the caller to set. */
	double timeout_s;		/* 0 to derive each run's limit */
	bool dear_probes;		/* as for durations_predict() */
	void (*warn)(const char *fmt, ...) PRINTF_LIKE(1, 2);	/* of a slow run */

	struct child_options *child;	/* NULL with no command */
	struct recording *rec;
	struct durations durations;
	struct capture capture;
	struct child_outcome outcome;	/* of the last run */
};

/* Takes charge of @child. Call it before there is a second thread. */
int supervisor_start(struct supervisor *supervisor, struct child_options *child,
		     struct recording *rec, struct error *err);
/* Learn from the runs of @rec, which may be of another command. */
void supervisor_learn(struct supervisor *supervisor, const struct recording *rec,
		      const struct recipe *ours);
/* @run has its phase and parameters. A @warm_up may find the caches cold. */
void supervisor_begin_run(struct supervisor *supervisor, const struct run *run, bool warm_up);
/*
 * Call this once the measuring has stopped, with its result in @ret. If that is
 * 0, the run is the recording's last. Returns @ret, or else an error of its own.
 */
int supervisor_end_run(struct supervisor *supervisor, int ret, struct error *err);
/* Whether the last run's time is wrong, through no fault of the workload. */
bool supervisor_disturbed(const struct supervisor *supervisor);
/* Note that in the recording, for a run that is kept all the same. */
void supervisor_note_disturbance(const struct supervisor *supervisor);
void supervisor_stop(struct supervisor *supervisor);

#endif
