/* SPDX-License-Identifier: GPL-2.0 */
/* The measuring half of "sched record" and "sched live". */
#ifndef FNCOST_CLI_SCHED_RECORD_H
#define FNCOST_CLI_SCHED_RECORD_H

#include "recording/recording.h"

enum wakeups_choice { WAKEUPS_IF_LOADED, WAKEUPS_ALWAYS, WAKEUPS_NEVER };

struct sched_request {
	char *const *command;	/* NULL to watch for @duration_s */
	double duration_s;	/* 0 for until Ctrl-C */
	unsigned int runs;
	double timeout_s;	/* 0 to go by the earlier runs */
	struct cpulist cpus;	/* empty for all */
	double interval_s;	/* 0 for the default */
	enum wakeups_choice wakeups;
	bool no_tasks;
	bool live;		/* print a line for each interval */
	bool json;		/* those lines are JSON, and the command keeps off stdout */
	const char *recording;	/* the file to save the runs in, or NULL */
};

/* Adds the runs to the empty @rec, and the first even if it fails or is interrupted. */
int sched_record(const struct sched_request *request, struct recording *rec, struct error *err);

#endif
