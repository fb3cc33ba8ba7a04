/* SPDX-License-Identifier: GPL-2.0 */
/* Running another program to its end. */
#ifndef FNCOST_COLLECT_CHILD_H
#define FNCOST_COLLECT_CHILD_H

#include <stdbool.h>

#include "util/error.h"

enum child_output {
	CHILD_OUTPUT_INHERIT,
	CHILD_OUTPUT_STDERR,	/* so that our stdout holds only the report */
	CHILD_OUTPUT_CAPTURE,	/* shown only if it fails */
};

struct child_options {
	enum child_output output;
	char **captured;	/* if not NULL, is replaced by the end of what was captured */
	bool no_input;		/* stdin is /dev/null, so that every run is alike */
	double deadline;	/* by clock_now(), or 0 */
};

/*
 * Returns -ECHILD if the program failed, -EINTR if we were interrupted, -ETIME
 * at the deadline, or why it could not start. @wall_s is set in the first three.
 */
int child_run(char *const *argv, const struct child_options *options, double *wall_s,
	      struct error *err);

#endif
