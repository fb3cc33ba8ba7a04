// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "util/alloc.h"
#include "util/utf8.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DOS_END_OF_FILE '\x1a'

int utf8_read_text(const char *data, size_t size, char **text, struct error *err)
{
	size_t length = strnlen(data, size), mark = strlen(BYTE_ORDER_MARK), line = 1;
	const char *end = (const char *)u8_check((const uint8_t *)data, length) ?: data + length;
	char *to;

	*text = xcalloc(length + 1, 1);
	to = *text;
	for (const char *at = data; at < end; at++) {
		/* Files that were joined have marks in the middle. */
		if (*at == *BYTE_ORDER_MARK && !strncmp(at, BYTE_ORDER_MARK, mark)) {
			at += mark - 1;
		} else if (*at == '\r' || *at == '\n') {
			at += *at == '\r' && at + 1 < end && at[1] == '\n';
			*to++ = '\n';
			line++;
		} else if (*at != DOS_END_OF_FILE) {
			*to++ = *at;
		}
	}
	if (end == data + size)
		return 0;
	free(*text);
	*text = NULL;
	return error_set(err, -EILSEQ,
			 "line %zu has the byte 0x%02x, which is not UTF-8 text; save the file as UTF-8, or convert it with 'iconv -t UTF-8 -f UTF-16' or '-f WINDOWS-1252'",
			 line, (unsigned char)*end);
}

/* C0 and C1 controls, line separators, and what overrides the direction of text. */
static bool is_control(ucs4_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) ||
	       (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

char *utf8_escape(const char *s, bool controls)
{
	char *escaped = xcalloc(strlen(s) + 1, strlen("\\xNN")), *end = escaped;

	while (*s) {
		ucs4_t code;
		int length = u8_strmbtouc(&code, (const uint8_t *)s);

		if (length > 0 && !(controls && is_control(code))) {
			end = mempcpy(end, s, (size_t)length);
			s += length;
		} else {
			end += snprintf(end, sizeof("\\xNN"), "\\x%02x", (unsigned char)*s++);
		}
	}
	return escaped;
}
