// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "util/alloc.h"
#include "util/utf8.h"

size_t utf8_decode(const char *s, uint32_t *code)
{
	static const uint32_t smallest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	const unsigned char *bytes = (const unsigned char *)s;
	size_t length;

	*code = bytes[0];
	if (*code < 0x80)
		return 1;
	if (*code < 0xc0 || *code > 0xf4)
		return 0;
	length = 2 + (*code >= 0xe0) + (*code >= 0xf0);
	*code &= 0x7fU >> length;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (bytes[i] & 0x3f);
	}
	if (*code < smallest[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}

bool utf8_valid(const char *s)
{
	size_t length = 1;
	uint32_t code;

	for (; *s && length; s += length)
		length = utf8_decode(s, &code);
	return length;
}

/* C0 and C1 controls, line separators, and what overrides the direction of text. */
static bool is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) ||
	       (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

char *utf8_escape(const char *s, bool controls)
{
	char *escaped = xcalloc(strlen(s) + 1, strlen("\\xNN")), *end = escaped;

	while (*s) {
		uint32_t code;
		size_t length = utf8_decode(s, &code);

		if (length && !(controls && is_control(code))) {
			end = mempcpy(end, s, length);
			s += length;
		} else {
			end += snprintf(end, sizeof("\\xNN"), "\\x%02x", (unsigned char)*s++);
		}
	}
	return escaped;
}
