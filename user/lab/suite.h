/* SPDX-License-Identifier: GPL-2.0 */
/* A suite's file: a workload to a line, as "NAME: [OPTION]... COMMAND [ARGUMENT]...". */
#ifndef FNCOST_LAB_SUITE_H
#define FNCOST_LAB_SUITE_H

#include "lab/files.h"

struct suite_line {
	size_t number;		/* from 1; the first, if it is continued */
	char *name;		/* unique in the suite, and fit to name a file */
	struct strlist words;	/* at least one */
};

struct suite {
	struct suite_line *lines;
	size_t nr;
};

/* @name is a file, or else a suite that comes with fncost. Clear @suite even if this fails. */
int suite_read(struct suite *suite, const char *name, struct error *err);
void suite_clear(struct suite *suite);

#endif
