// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/transcript.h"
#include "util/api.h"

#define BLANKS " \t"
#define DIGITS "0123456789"

/* perf prints the decimal mark of its locale. Returns the end of the number. */
static const char *read_number(const char *text, bool comma_is_mark, double *value)
{
	const char *mark = text + strspn(text, DIGITS);
	char *end;

	*value = strtod(text, &end);
	if (!comma_is_mark || *mark != ',' || !isdigit((unsigned char)mark[1]))
		return end;
	*value += strtod(mark + 1, &end) / pow(10, (double)(end - mark - 1));
	return end;
}

bool line_matches(const char *line, const char *pattern, double *numbers)
{
	for (line += strspn(line, BLANKS); *pattern; pattern++) {
		if (*pattern == ' ') {
			line += strspn(line, BLANKS);
		} else if (*pattern == '*') {
			if (!*line)
				return false;
			line += strcspn(line, BLANKS);
		} else if (*pattern == '#') {
			if (!isdigit((unsigned char)*line))
				return false;
			line = read_number(line, pattern[1] != ',' || pattern[2] == ' ', numbers++);
		} else if (*line++ != *pattern) {
			return false;
		}
	}
	return true;
}

/* A benchmark that redraws its figures starts lines with terminal escapes. */
static const char *skip_escapes(const char *line)
{
	while (!strncmp(line, "\033[", 2)) {
		line += 2 + strspn(line + 2, DIGITS ";");
		line += !!*line;
	}
	return line;
}

void transcript_split(struct transcript *t, const char *output)
{
	char *copy = xstrdup(output), *rest = copy;

	for (char *line; (line = strsep(&rest, "\r\n"));) {
		size_t len = strlen(line);

		while (len && strchr(BLANKS, line[len - 1]))
			line[--len] = '\0';
		if (len)
			strlist_add(&t->lines, skip_escapes(line));
	}
	free(copy);
}
