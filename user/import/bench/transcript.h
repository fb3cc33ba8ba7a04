/* SPDX-License-Identifier: GPL-2.0 */
/* What a command printed, line by line. */
#ifndef FNCOST_IMPORT_BENCH_TRANSCRIPT_H
#define FNCOST_IMPORT_BENCH_TRANSCRIPT_H

#include "util/api.h"

struct transcript {
	const char *command;
	struct strlist lines;	/* none blank, and without blanks at their ends */
};

void transcript_split(struct transcript *t, const char *output);
/*
 * Whether @line, after any blanks, starts like @pattern. There a space stands for any blanks,
 * '*' for a word, and '#' for a number, which goes into the next of @numbers.
 */
bool line_matches(const char *line, const char *pattern, double *numbers);

#endif
