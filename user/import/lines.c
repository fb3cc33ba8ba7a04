// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/lines.h"
#include "recording/api.h"
#include "util/api.h"

#define MAX_WORDS 64
#define COLOUR "0123456789;"
#define SPACES " \t"

/* Mail programs pad with no-break spaces, and a terminal's log keeps the colours. */
static char *copy_line(const char *text, size_t length)
{
	char *line = xcalloc(length + 1, 1), *to = line;

	for (size_t i = 0; i < length; i++) {
		char c = text[i];

		if (!strncmp(text + i, "\033[", 2) && text[i + 2 + strspn(text + i + 2, COLOUR)] == 'm') {
			i += 2 + strspn(text + i + 2, COLOUR);
			continue;
		}
		if (!strncmp(text + i, "\u00a0", 2)) {
			c = ' ';
			i++;
		}
		if (to > line || !strchr(SPACES ">", c))
			*to++ = c;
	}
	while (to > line && strchr(SPACES, to[-1]))
		*--to = '\0';
	return line;
}

void lines_clear(struct lines *lines)
{
	free(lines->line);
	lines->line = NULL;
	strlist_clear(&lines->words);
}

bool lines_next(struct lines *lines)
{
	do {
		size_t length = strcspn(lines->rest, "\n");

		lines_clear(lines);
		if (!*lines->rest)
			return false;
		lines->line = copy_line(lines->rest, length);
		lines->rest += length + (lines->rest[length] == '\n');
		lines->number++;
	} while (!*lines->line || !strncmp(lines->line, "```", 3));
	for (const char *at = lines->line; *at && lines->words.nr < MAX_WORDS;) {
		size_t length = strcspn(at, SPACES);

		*array_push(lines->words.items, lines->words.nr) = xstrndup(at, length);
		at += length + strspn(at + length, SPACES);
	}
	return true;
}

const char *lines_word(const struct lines *lines, size_t i)
{
	return i < lines->words.nr ? lines->words.items[i] : "";
}

bool lines_any(const char *text, bool (*test)(const struct lines *lines))
{
	struct lines lines = { .rest = text };
	bool found = false;

	while (!found && lines.number < MAX_PREAMBLE_LINES && lines_next(&lines))
		found = test(&lines);
	lines_clear(&lines);
	return found;
}

int lines_complain(const struct lines *lines, const char *complaint, struct error *err)
{
	return error_set(err, -EINVAL, "line %zu: '%.60s' %s", lines->number, lines->line, complaint);
}

double lines_amount(const char *word)
{
	char plain[64], *end;
	double value;

	if (*word < '0' || *word > '9' || word[strspn(word, "0123456789.,eE+-")] ||
	    strlen(word) >= sizeof(plain))
		return NAN;
	memcpy(plain, word, strlen(word) + 1);
	if (strchr(plain, ','))
		*strchr(plain, ',') = '.';
	value = strtod(plain, &end);
	return !*end && value <= MAX_VALUE ? value : NAN;
}
