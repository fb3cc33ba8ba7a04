// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/score_pattern.h"
#include "util/api.h"

/* POSIX has no \d, and everybody writes it. */
static char *spell_out_digits(const char *pattern)
{
	char *result = xcalloc(strlen(pattern) + 1, 3), *to = result;
	bool in_set = false;

	while (*pattern) {
		if (!strncmp(pattern, "\\d", 2)) {
			to = stpcpy(to, in_set ? "0-9" : "[0-9]");
			pattern += 2;
			continue;
		}
		if (*pattern == '\\' && pattern[1] && !in_set)
			*to++ = *pattern++;
		else if (*pattern == '[' || *pattern == ']')
			in_set = *pattern == '[';
		*to++ = *pattern++;
	}
	return result;
}

static int add_pattern(struct score_patterns *patterns, const char *spec, struct error *err)
{
	const char *equals = strchr(spec, '=');
	struct score_pattern pattern;
	struct metric metric;
	char *regex, why[100];
	int ret;

	if (!equals || equals == spec || !equals[1])
		return error_set(err, -EINVAL,
				 "--metric takes NAME=REGEX, as in 'ops[higher]=([0-9.]+) ops', not '%s'",
				 spec);
	regex = spell_out_digits(equals + 1);
	ret = regcomp(&pattern.regex, regex, REG_EXTENDED);
	free(regex);
	if (ret) {
		regerror(ret, &pattern.regex, why, sizeof(why));
		return error_set(err, -EINVAL, "--metric '%s': %s", spec, why);
	}
	pattern.spelling = xstrndup(spec, (size_t)(equals - spec));
	pattern.name = metric_parse(pattern.spelling, &metric);
	*array_push(patterns->items, patterns->nr) = pattern;
	for (size_t i = 0; i + 1 < patterns->nr; i++)
		if (!strcmp(patterns->items[i].name, pattern.name))
			return error_set(err, -EINVAL, "--metric %s is given twice", pattern.name);
	return 0;
}

int score_patterns_parse(struct score_patterns *patterns, const char *specs, struct error *err)
{
	struct strlist list = {};
	int ret = 0;

	if (specs)
		strlist_split(&list, specs, '\n');
	for (size_t i = 0; !ret && i < list.nr; i++)
		ret = add_pattern(patterns, list.items[i], err);
	strlist_clear(&list);
	return ret;
}

/* The decimal mark of the locale that the workload inherits, and fncost does not use. */
static char inherited_mark(void)
{
	locale_t locale = newlocale(LC_NUMERIC_MASK, "", NULL);
	bool comma = locale && *nl_langinfo_l(RADIXCHAR, locale) == ',';

	if (locale)
		freelocale(locale);
	return comma ? ',' : '.';
}

static double first_number(const char *from, const char *end)
{
	const char *start = from, mark = inherited_mark();
	char text[64];
	double value;

	while (from < end && !isdigit((unsigned char)*from))
		from++;
	if (from == end)
		return NAN;
	if (from > start && from[-1] == '.')
		from--;
	if (from > start && from[-1] == '-')
		from--;
	snprintf(text, sizeof(text), "%.*s", (int)(end - from), from);
	/* A plain space more often parts two numbers than the thousands of one. */
	text[strcspn(text, " ")] = '\0';
	/* "1,234" follows the locale. "1.234" does not, since many programs ignore it. */
	for (size_t length = strlen(text); length; text[--length] = '\0')
		if (!numeral_parse(text, strchr(text, ',') ? mark : '.', &value))
			return value;
	return NAN;
}

static double read_pattern(const struct score_pattern *pattern, const struct strlist *lines)
{
	for (size_t i = lines->nr; i--;) {
		const char *line = lines->items[i];
		regmatch_t groups[2], *group;
		double value;

		if (regexec(&pattern->regex, line, ARRAY_SIZE(groups), groups, 0))
			continue;
		group = &groups[groups[1].rm_so >= 0];
		value = first_number(line + group->rm_so, line + group->rm_eo);
		if (!isnan(value))
			return value;
	}
	return NAN;
}

void score_patterns_read(const struct score_patterns *patterns, const char *output,
			 struct scores *scores)
{
	struct strlist lines = {};

	if (patterns->nr)
		strlist_split(&lines, output, '\n');
	for (size_t i = 0; i < patterns->nr; i++)
		scores_put(scores, read_pattern(&patterns->items[i], &lines),
			   patterns->items[i].spelling);
	strlist_clear(&lines);
}

void score_patterns_clear(struct score_patterns *patterns)
{
	for (size_t i = 0; i < patterns->nr; i++) {
		regfree(&patterns->items[i].regex);
		free(patterns->items[i].spelling);
		free(patterns->items[i].name);
	}
	free(patterns->items);
	*patterns = (struct score_patterns){};
}
