/* SPDX-License-Identifier: GPL-2.0 */
/* Running another program to its end. */
#ifndef FNCOST_COLLECT_PROCESS_CHILD_H
#define FNCOST_COLLECT_PROCESS_CHILD_H

#include <stdbool.h>

#include "collect/process/capture.h"
#include "util/api.h"

enum child_output {
	CHILD_OUTPUT_INHERIT,
	CHILD_OUTPUT_STDERR,	/* so that our stdout holds only the report */
	CHILD_OUTPUT_CAPTURE,	/* shown only if it fails */
};

/* Seconds from the start. 0 is never, or not known. */
struct child_times {
	double usual_s;		/* it should be over by then */
	double overdue_s;	/* if the deadline comes later than this, it hung */
	double limit_s;		/* it has hung, and is ended */
	double notice_s;	/* the first call of on_notice() */
};

struct child_outcome {
	char failure[64];	/* what it did, as in "exited with status 3"; or "" */
	bool started;
	bool late;		/* it hung only in that it took too long */
	bool suspended;		/* we were stopped, as by Ctrl-Z, so its time is wrong */
	bool held_up;		/* it waited for us to take its output, so its time is wrong */
};

struct child_options {
	enum child_output output;
	struct capture *capture;	/* NULL unless the caller wants what was captured */
	bool no_input;			/* stdin is /dev/null, so that every run is alike */
	bool interactive;		/* the user may stop it, for as long as they like */
	double deadline;		/* by clock_now(), or 0 */
	struct child_times times;
	/* Called now and then while it runs, ever more seldom. */
	void (*on_notice)(const char *name, double running_s, void *data);
	void *data;
	struct child_outcome *outcome;	/* may be NULL */
};

/*
 * Returns -ECHILD if the program failed, -ETIMEDOUT if it hung, -EINTR if we
 * were interrupted, -ETIME at the deadline, or why it could not start. @wall_s
 * is set in all but the last.
 */
int child_run(char *const *argv, const struct child_options *options, double *wall_s,
	      struct error *err);

#endif
