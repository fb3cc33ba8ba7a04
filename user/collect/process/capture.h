/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A command's output, in bounded space. It gathers in a large pipe that nobody
 * waits on, so that a run with ordinary output never wakes us.
 */
#ifndef FNCOST_COLLECT_PROCESS_CAPTURE_H
#define FNCOST_COLLECT_PROCESS_CAPTURE_H

#include <stdbool.h>
#include <stdint.h>

#include "util/api.h"

#define CAPTURE_HEAD_MIB 1
#define CAPTURE_TAIL_MIB 4

/* All zeros if it is not open. */
struct capture {
	int from;
	int to;			/* for the command */
	double room;		/* of the pipe, in bytes */
	char *kept;		/* the head, and then the tail as a ring */
	uint64_t size;		/* of all that this run has printed */
	double drained;		/* when, by clock_now() */
	double fill_s;		/* the least time that the pipe has been on course to fill in */
	bool filled;		/* in this run, so that the command had to wait */
};

int capture_open(struct capture *capture, struct error *err);
/* Start a run, without whatever the last one left in the pipe. */
void capture_reset(struct capture *capture);
/* When to drain next. A command that is not known to print much is left alone for @idle_s. */
double capture_due(const struct capture *capture, double idle_s);
/* Returns whether the command may have been waiting for this for some time. */
bool capture_drain(struct capture *capture);
/* What is kept, for the caller to free. @cut, unless NULL, tells whether lines are missing. */
char *capture_text(struct capture *capture, bool *cut);
void capture_close(struct capture *capture);

#endif
