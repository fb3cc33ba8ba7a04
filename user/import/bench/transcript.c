// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/transcript.h"

#define BOM "\ufeff"
#define NBSP "\u00a0"
#define CLOCK "[0-9]{2}:[0-9]{2}:[0-9]{2}([.,][0-9]+)?"
#define DATE "[0-9]{4}-[0-9]{2}-[0-9]{2}[T ]"
#define STAMP "(" DATE ")?" CLOCK "(Z|[+-][0-9:]{4,5})?"
/* A mail's quotes, and the time as the console or a logger writes it. */
#define PREFIX "^(>+( |$))*((\\[ *[0-9]+\\.[0-9]{6}]|\\[" STAMP "]|" STAMP ")( |$))?"

/* A no-break space is a blank, unless it groups digits. */
static void clean(char *line)
{
	char *to = line;

	for (const char *at = line; *at;) {
		if (!strncmp(at, "\033[", 2)) {
			at += 2 + strspn(at + 2, "0123456789;?");
			at += !!*at;
		} else if (!strncmp(at, BOM, strlen(BOM))) {
			at += strlen(BOM);
		} else if (!strncmp(at, NBSP, strlen(NBSP)) &&
			   !(to > line && isdigit((unsigned char)to[-1]) &&
			     isdigit((unsigned char)at[strlen(NBSP)]))) {
			at += strlen(NBSP);
			*to++ = ' ';
		} else {
			*to++ = *at++;
		}
	}
	while (to > line && isblank((unsigned char)to[-1]))
		to--;
	*to = '\0';
}

static const regex_t *prefix(void)
{
	static regex_t regex;
	static bool compiled;

	if (!compiled && regcomp(&regex, PREFIX, REG_EXTENDED))
		alloc_checked(NULL);
	compiled = true;
	return &regex;
}

void transcript_split(struct transcript *t, const char *output)
{
	char *copy = xstrdup(output), *rest = copy;

	for (char *line; (line = strsep(&rest, "\r\n"));) {
		regmatch_t match;

		clean(line);
		if (!regexec(prefix(), line, 1, &match, 0))
			line += match.rm_eo;
		if (*line)
			strlist_add(&t->lines, line);
		t->unterminated = *line;
	}
	free(copy);
}
