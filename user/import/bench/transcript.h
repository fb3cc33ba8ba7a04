/* SPDX-License-Identifier: GPL-2.0 */
/* What a command printed, line by line. */
#ifndef FNCOST_IMPORT_BENCH_TRANSCRIPT_H
#define FNCOST_IMPORT_BENCH_TRANSCRIPT_H

#include "util/api.h"

struct transcript {
	const char *command;
	/* None is blank, or has blanks at its end, terminal escapes, or a log's prefix. */
	struct strlist lines;
	bool unterminated;	/* the last of them has no line end */
};

void transcript_split(struct transcript *t, const char *output);

#endif
