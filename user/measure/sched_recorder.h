/* SPDX-License-Identifier: GPL-2.0 */
/* Records the scheduler's statistics alone, which needs no module. */
#ifndef FNCOST_MEASURE_SCHED_RECORDER_H
#define FNCOST_MEASURE_SCHED_RECORDER_H

#include "recording/api.h"
#include "util/api.h"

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
	bool owns_stdout;	/* so the command has to keep off it */
	const char *recording;	/* the file to save the runs in, or NULL */
	/* Gets each interval, in another thread; or NULL. */
	void (*on_step)(struct schedstat *step, double seconds, void *data);
	void (*warn)(const char *fmt, ...) PRINTF_LIKE(1, 2);
};

/* Adds the runs to the empty @rec, and the first even if it fails or is interrupted. */
int sched_record(const struct sched_request *request, struct recording *rec, struct error *err);

#endif
