/* SPDX-License-Identifier: GPL-2.0 */
/* The phases of "record": each run is measured, and saved before the next starts. */
#ifndef FNCOST_CLI_RECORDER_H
#define FNCOST_CLI_RECORDER_H

#include "cli/plan.h"
#include "cli/settings.h"
#include "collect/sched/sched_sysctl.h"
#include "measure/sweep.h"
#include "recording/db/store.h"

struct recorder {
	struct recording *rec;
	struct store *store;		/* NULL to save nothing */
	const struct strlist *command;	/* with the secrets that the recording lacks */
	struct settings settings;
	struct sweep sweep;
	struct meter meter;
	struct sched_sysctl sched_sysctl;
	struct plan plan;
	struct supervisor supervisor;
	struct probe_set everything;
	struct probe_set model;		/* if this is empty, the survey selects it */
	struct probe_set suspects;
	bool survey;			/* even if the model is known */
	bool applications;		/* everything is what -f names, and has uprobes */
	bool show_output;
	bool continues;			/* it repeats a recording, or adds to one */
	bool worked;			/* a run has succeeded */
	size_t notes_shown;
	size_t saved;			/* the runs that the file has gained */
	/* If set, it is asked after each model run, and the survey is left to the caller. */
	bool (*enough)(struct recorder *recorder);
};

/*
 * Returns -EINTR after Ctrl-C. The finished runs are in the file whatever
 * happens. A run that fails or hangs is an error, and is among the failures.
 */
int recorder_run(struct recorder *recorder, struct error *err);
/* Add the survey that recorder_run() left out. */
int recorder_survey(struct recorder *recorder, struct error *err);

#endif
