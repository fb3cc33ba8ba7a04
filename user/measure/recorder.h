/* SPDX-License-Identifier: GPL-2.0 */
/* Drives a campaign over a workload. Each run is measured, and saved before the next starts. */
#ifndef FNCOST_MEASURE_RECORDER_H
#define FNCOST_MEASURE_RECORDER_H

#include "collect/sched/api.h"
#include "measure/campaign.h"
#include "measure/settings.h"
#include "measure/supervisor.h"
#include "measure/sweep.h"
#include "recording/db/api.h"

struct selection;

/* A recorder prints nothing and asks nothing, except through these. */
struct recorder_ui {
	/* Whether to run @whole, which is @typed as completed from @file. */
	int (*approve)(const struct recipe *typed, const struct recipe *whole,
		       const struct recording *file, struct error *err);
	/* Before each step, and with NULL after the last. */
	void (*progress)(const struct campaign *campaign);
	void (*selected)(const struct selection *selection, size_t nr_time_driven);
	void (*note)(const char *text);
	void (*warn)(const char *fmt, ...) PRINTF_LIKE(1, 2);
	/* What a run printed, if the request asks for that. */
	void (*output)(const char *text);
};

struct recorder_request {
	const struct recorder_ui *ui;
	const struct recording *like;	/* to repeat, or NULL */
	const char *path;		/* NULL to keep the recording in memory */
	const char *suspects;		/* a file to compare with @like, or NULL */
	double began;			/* when the command did, if that was well before */
	bool append;
	bool show_output;
	bool no_causes;			/* no survey, unless it takes one to select the model */
	bool no_module;			/* no probes at all */
	/* If set, it is asked after each model run, and the survey is left to the caller. */
	bool (*enough)(void *data);
	void *data;
};

struct recorder {
	struct recorder_request request;
	struct recipe recipe;		/* with the secrets that the recording lacks */
	struct recording *rec;
	struct store *store;
	struct settings settings;
	struct sweep sweep;
	struct meter meter;
	struct sched_sysctl sched_sysctl;
	struct campaign campaign;
	struct supervisor supervisor;
	struct probe_set everything;
	struct selected {
		double overhead_pct;	/* as predicted */
		double allowed_pct;	/* 0 if the model was given, or is final */
		size_t nr_runs;		/* that came before the first model run */
		unsigned int tries;
	} selected;
	bool typed_filters;		/* they override the functions of the request's @like */
	bool survey;			/* even if the model is known */
	bool applications;		/* everything is what -f names, and has uprobes */
	bool worked;			/* a run has succeeded */
	size_t notes_shown;
	size_t saved;			/* the runs that the file has gained */
};

/* Open the file and check the options, touching no kernel. Close it even if this fails. */
int recorder_open(struct recorder *recorder, const struct recorder_request *request,
		  const struct recipe *typed, struct error *err);
/* Load the module, and find the functions. */
int recorder_start(struct recorder *recorder, struct error *err);
/*
 * Returns -EINTR after Ctrl-C. The finished runs are in the file whatever
 * happens. A run that fails or hangs is an error, and is among the failures.
 */
int recorder_run(struct recorder *recorder, struct error *err);
/* Add the survey that recorder_run() left out. */
int recorder_survey(struct recorder *recorder, struct error *err);
/* It may also be all zeros. */
void recorder_close(struct recorder *recorder);

#endif
