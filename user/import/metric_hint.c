// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "import/metric_hint.h"
#include "recording/api.h"
#include "util/api.h"

/* A result comes last. */
#define TAIL_BYTES 2048
#define MAX_WORDS 3
#define MAX_LENGTH 40
#define NUMBER "([0-9][0-9.,]*)"

/* None means anything in an expression. */
static bool in_word(char c)
{
	return isalpha((unsigned char)c) || c == '/' || c == '_';
}

static bool is_work(const char *from, const char *end)
{
	char *words = xstrndup(from, (size_t)(end - from));
	bool found = end - from <= MAX_LENGTH && direction_of(words, "") == BETTER_HIGHER;

	free(words);
	return found;
}

/* "1234 requests per second" */
static char *by_unit(const char *number_end)
{
	const char *from = number_end + strspn(number_end, " "), *end = from;

	for (int i = 0; i < MAX_WORDS && in_word(*end); i++, end += *end == ' ') {
		while (in_word(*end))
			end++;
		if (is_work(from, end))
			return xasprintf("score[rate]=" NUMBER " *%.*s", (int)(end - from), from);
	}
	return NULL;
}

/* "throughput: 1234". In "10 ops 5 s", the word belongs to the number before it. */
static char *by_label(const char *text, const char *number)
{
	const char *end = number, *from;

	while (end > text && strchr(" \t:=", end[-1]))
		end--;
	if (!memchr(end, ':', (size_t)(number - end)) && !memchr(end, '=', (size_t)(number - end)))
		return NULL;
	from = end;
	for (int i = 0; i < MAX_WORDS && from > text && in_word(from[-1]); i++) {
		while (from > text && in_word(from[-1]))
			from--;
		if (is_work(from, end))
			return xasprintf("score[rate]=%.*s[[:blank:]:=]+" NUMBER, (int)(end - from), from);
		from -= from > text && from[-1] == ' ';
	}
	return NULL;
}

char *metric_hint(const char *output)
{
	size_t length = strlen(output);
	const char *text = output + (length > TAIL_BYTES ? length - TAIL_BYTES : 0);
	char *hint = NULL;

	for (const char *at = output + length; !hint && at-- > text;) {
		if (!isdigit((unsigned char)*at) || (at > text && !strchr(" \t\n:=(", at[-1])))
			continue;
		hint = by_unit(at + strspn(at, "0123456789.,")) ?: by_label(text, at);
	}
	return hint;
}
