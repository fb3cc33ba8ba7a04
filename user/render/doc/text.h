/* SPDX-License-Identifier: GPL-2.0 */
/* Plain text that is safe on a terminal and narrow enough to mail. */
#ifndef FNCOST_RENDER_DOC_TEXT_H
#define FNCOST_RENDER_DOC_TEXT_H

#include <stdio.h>

#include "util/api.h"

#define TEXT_COLUMNS 72
#define TEXT_MISSING "-"

/* What @fmt, the last named parameter of this function, makes of the rest. For free(). */
#define TEXT_OF_ARGUMENTS(fmt) ({		\
	va_list args__;				\
	char *text__;				\
						\
	va_start(args__, fmt);			\
	text__ = xvasprintf(fmt, args__);	\
	va_end(args__);				\
	text__;					\
})

/* A copy with control characters and invalid UTF-8 as "\xNN". The caller frees it. */
char *text_escape(const char *s);

/*
 * Print an escaped paragraph, wrapped to TEXT_COLUMNS and ended by a newline.
 * @prefix starts the first line, and the others are indented to its width.
 * Only a word that is longer than a line is cut.
 */
void text_wrap(FILE *out, const char *prefix, const char *fmt, ...) PRINTF_LIKE(3, 4);

/*
 * A formatted number, or TEXT_MISSING if it is not finite. It is returned by
 * value, to be used within one expression: printf("%s", text_count(n).s).
 */
struct text_number {
	char s[32];
};

typedef struct text_number (*number_format)(double value);

/* What @fmt makes of the rest, if @value is finite. */
struct text_number text_figure(double value, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Three significant digits: "12.3 ns", "4.56 ms", "789 s"; and with a "+" for a rise. */
struct text_number text_duration(double ns);
struct text_number text_duration_change(double ns);
/* "0.25", "12", "1,234,567"; from a billion, "1.23G". */
struct text_number text_count(double count);
/* Three significant digits: "0.25", "12.3", "4.56k", "789M". */
struct text_number text_short(double value);
/* "0.04%", "5.6%", "120%"; text_change() always gives the sign. */
struct text_number text_percent(double pct);
struct text_number text_change(double pct);
/* "" for 1, and otherwise "s". */
const char *text_plural(size_t n);

#endif
