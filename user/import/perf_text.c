// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/perf_text.h"
#include "util/api.h"

#define DIGITS "0123456789"
#define BLANKS " \t"

bool perf_text_is_title(const struct lines *lines)
{
	return strcasestr(lines->line, "Performance counter stats for ");
}

bool perf_text_is_heading(const struct lines *lines)
{
	return !strcmp(lines_word(lines, 0), "#") && !strcmp(lines_word(lines, 1), "time") &&
	       strstr(lines->line, " counts ");
}

/* "1.2 seconds time elapsed", or with -r "1.2 +- 0.1 seconds time elapsed". */
static bool read_seconds(const struct lines *lines, struct perf_line *line)
{
	static const char *const events[][2] = {
		{ "time", "duration_time" }, { "user", "user_time" }, { "sys", "system_time" },
	};
	size_t at = strcmp(lines_word(lines, 1), "+-") ? 1 : 3;

	line->value = round(1e9 * lines_amount(lines_word(lines, 0)));
	if (strcasecmp(lines_word(lines, at), "seconds") != 0 || isnan(line->value))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		if (!strcasecmp(lines_word(lines, at + 1), events[i][0]))
			snprintf(line->event, sizeof(line->event), "%s", events[i][1]);
	snprintf(line->unit, sizeof(line->unit), "ns");
	line->closing = true;
	line->averaged = at > 1;
	return *line->event;
}

static const char *next_word(const char *at)
{
	at += strcspn(at, BLANKS);
	return at + strspn(at, BLANKS);
}

/* The length of what may stand between two digits of a number. */
static size_t gap_length(const char *at)
{
	size_t length = *at && strchr(".,' ", *at);

	while (!strchr(".,' ", *at) && at[length] & 0x80)
		length++;
	return isdigit((unsigned char)at[length]) ? length : 0;
}

/*
 * perf prints no decimals, two or six, and a locale groups three digits or four at the end.
 * So the last group tells if it is the decimals, whatever the mark. Returns the number's end.
 */
static const char *read_count(const char *at, double *value)
{
	size_t group = 0, gap = 0;
	bool marked = false;

	*value = 0;
	do {
		marked = gap && strchr(".,", *at);
		at += gap;
		for (group = 0; isdigit((unsigned char)*at); group++)
			*value = 10 * *value + (*at++ - '0');
		gap = gap_length(at);
	} while (gap && (*at != ' ' || strspn(at + 1, DIGITS) == 3));
	if (marked && group != 3 && group != 4)
		*value /= pow(10, (double)group);
	return at;
}

static bool starts_value(const char *at)
{
	return isdigit((unsigned char)*at) || !strncasecmp(at, "<not ", 5);
}

/* [TIME] [PLACE [CPUS]]. Returns what follows, or "" after words that are no place. */
static const char *read_prefix(const char *at, struct perf_line *line)
{
	const char *point = at + strspn(at, DIGITS), *place, *end;

	if (point > at && *point == '.' && strspn(point + 1, DIGITS) == 9) {
		line->interval_s = strtod(at, NULL);
		at = next_word(at);
	}
	for (place = end = at; *at && *at != '#' && !starts_value(at); at = next_word(at))
		end = at + strcspn(at, BLANKS);
	snprintf(line->place, sizeof(line->place), "%.*s", (int)(end - place), place);
	/* "CPU0", "S0-D0-C1" and a thread's "name-PID" all end with a number. */
	if (end > place && !isdigit((unsigned char)end[-1]))
		return "";
	if (end > place && strchr("SN", *place) && isdigit((unsigned char)place[1]) &&
	    starts_value(next_word(at)))
		return next_word(at);
	return at;
}

/* [UNIT] EVENT [CGROUP], and then any of "# derived", "( +- 1.00% )" and "(50.00%)". */
static bool read_names(const char *at, struct perf_line *line)
{
	const char *share = strrchr(at, '(') ?: strrchr(at, '[');
	char *copy = xasprintf("%.*s", (int)strcspn(at, "#(["), at), *rest;
	/* The unit has a column of its own, right after the value. */
	bool unit = strspn(at, BLANKS) == 1;
	const char *words[4] = {};
	size_t nr = 0;

	for (char *word = strtok_r(copy, BLANKS, &rest); word && nr < ARRAY_SIZE(words);
	     word = strtok_r(NULL, BLANKS, &rest))
		words[nr++] = word;
	unit = unit && nr > 1;
	snprintf(line->unit, sizeof(line->unit), "%s", unit ? words[0] : "");
	snprintf(line->event, sizeof(line->event), "%s", words[unit] ?: "");
	snprintf(line->cgroup, sizeof(line->cgroup), "%s", words[unit + 1] ?: "");
	free(copy);
	line->averaged = strstr(at, "+-");
	if (share && isdigit((unsigned char)share[1]) && strchr(share, '%'))
		read_count(share + 1, &line->running_pct);
	return nr && nr <= 2U + unit && strchr(BLANKS, *at);
}

enum perf_line_kind perf_text_parse(const struct lines *lines, struct perf_line *line)
{
	const struct perf_line empty = { .interval_s = NAN, .value = NAN, .running_pct = 100 };
	const char *at;

	*line = empty;
	if (read_seconds(lines, line))
		return PERF_LINE_COUNT;
	*line = empty;
	at = read_prefix(lines->line, line);
	/* A derived figure on a line of its own, or a row of --table. */
	if (!starts_value(at) || *next_word(at) == '(')
		return PERF_LINE_OTHER;
	at = *at == '<' ? strchrnul(at, '>') : read_count(at, &line->value);
	return read_names(at + (*at == '>'), line) ? PERF_LINE_COUNT : PERF_LINE_BROKEN;
}
