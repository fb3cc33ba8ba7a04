// SPDX-License-Identifier: GPL-2.0
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "import/encoding.h"
#include "util/alloc.h"
#include "util/utf8.h"

static const char *guess_encoding(const char *data, size_t size)
{
	if (size >= 4 && !memcmp(data, "\xff\xfe\0\0", 4))
		return "UTF-32LE";
	if (size >= 4 && !memcmp(data, "\0\0\xfe\xff", 4))
		return "UTF-32BE";
	/* Without a byte order mark, UTF-16 shows in the zeros of its ASCII. */
	if (size >= 2 && (!memcmp(data, "\xff\xfe", 2) || (data[0] && !data[1])))
		return "UTF-16LE";
	if (size >= 2 && (!memcmp(data, "\xfe\xff", 2) || (!data[0] && data[1])))
		return "UTF-16BE";
	return utf8_valid(data) ? "UTF-8" : "WINDOWS-1252";
}

static char *convert(const char *data, size_t size, const char *encoding)
{
	size_t room = 3 * size;
	char *text, *end, *in = (char *)data;
	iconv_t converter;
	bool failed;

	if (!strcmp(encoding, "UTF-8"))
		return strlen(data) == size ? xstrdup(data) : NULL;
	converter = iconv_open("UTF-8", encoding);
	if ((intptr_t)converter == -1)
		return NULL;
	text = xcalloc(room + 1, 1);
	end = text;
	failed = iconv(converter, &in, &size, &end, &room) == (size_t)-1;
	iconv_close(converter);
	if (failed || text + strlen(text) != end) {
		free(text);
		return NULL;
	}
	return text;
}

char *encoding_to_text(const char *data, size_t size)
{
	static const char mark[] = "\xef\xbb\xbf";
	char *text = convert(data, size, guess_encoding(data, size)), *to = text;

	if (!text)
		return NULL;
	for (const char *from = text; *from; from++) {
		/* Files that were joined have marks in the middle; DOS ends one with ^Z. */
		if (*from == *mark && !strncmp(from, mark, strlen(mark)))
			from += strlen(mark) - 1;
		else if (*from == '\r' && from[1] != '\n')
			*to++ = '\n';
		else if (*from != '\r' && *from != '\x1a')
			*to++ = *from;
	}
	*to = '\0';
	return text;
}
