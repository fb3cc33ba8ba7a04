/* SPDX-License-Identifier: GPL-2.0 */
/* Text is UTF-8, whatever the locale. */
#ifndef FNCOST_UTIL_UTF8_H
#define FNCOST_UTIL_UTF8_H

#include <stdbool.h>
#include <stddef.h>

#include "util/error.h"

/*
 * Copy a file's @size bytes to @text, for free(), with no byte order mark and "\n" for every
 * line end. If they are not UTF-8 text, it is NULL, and the error is -EILSEQ: "line N has ...".
 */
int utf8_read_text(const char *data, size_t size, char **text, struct error *err);
/*
 * A copy, for the caller to free, with "\xNN" for each byte that is not UTF-8
 * and, if @controls, for those of characters that could steer a terminal.
 */
char *utf8_escape(const char *s, bool controls);

#endif
