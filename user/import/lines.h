/* SPDX-License-Identifier: GPL-2.0 */
/* Another tool's output, line by line, as it may have been pasted from a mail. */
#ifndef FNCOST_IMPORT_LINES_H
#define FNCOST_IMPORT_LINES_H

#include <stdbool.h>

#include "util/api.h"

/* Start with only @rest set, to UTF-8 text. */
struct lines {
	const char *rest;
	size_t number;		/* of the current line, from 1 */
	char *line;		/* without "> " before it, and without spaces at its ends */
	struct strlist words;	/* its first few dozen */
};

/* Step to the next line that is not blank. Once that fails, there is nothing to clear. */
bool lines_next(struct lines *lines);
void lines_clear(struct lines *lines);
/* Word @i, or "". */
const char *lines_word(const struct lines *lines, size_t i);
/* Whether @test accepts a line of @text. */
bool lines_any(const char *text, bool (*test)(const struct lines *lines));
/* Say what is wrong with the current line. Returns -EINVAL. */
int lines_complain(const struct lines *lines, const char *complaint, struct error *err);
/* A number from 0 up, with either decimal mark and no thousands separator; or NAN. */
double lines_amount(const char *word);

#endif
