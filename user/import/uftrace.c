// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "import/lines.h"
#include "import/uftrace.h"
#include "recording/api.h"
#include "util/api.h"

#define MAX_FIELDS 32

/* The times come first. */
enum field { TOTAL, SELF, TOTAL_AVG, SELF_AVG, OTHER_TIME, CALLS, OTHER, NR_KINDS };

struct table {
	enum field fields[MAX_FIELDS];
	size_t nr_fields;
	size_t number;		/* from 1 */
};

static bool word_is(const struct lines *lines, size_t i, const char *word)
{
	return !strcasecmp(lines_word(lines, i), word);
}

static bool is_header(const struct lines *lines)
{
	return word_is(lines, lines->words.nr - 1, "Function") && !strpbrk(lines->line, ",;|") &&
	       (word_is(lines, 0, "Total") || word_is(lines, 0, "Self") || word_is(lines, 0, "Calls"));
}

static bool is_rule(const struct lines *lines)
{
	return !lines->line[strspn(lines->line, "= \t")];
}

bool uftrace_recognise(const char *text)
{
	return strstr(text, "==========") && lines_any(text, is_header) && lines_any(text, is_rule);
}

/* Takes one or two words. */
static enum field take_heading(const struct lines *lines, size_t *at)
{
	size_t i = (*at)++;
	bool self = word_is(lines, i, "Self");

	if (!self && !word_is(lines, i, "Total"))
		return word_is(lines, i, "Calls") ? CALLS : OTHER;
	i = (*at)++;
	if (word_is(lines, i, "time"))
		return self ? SELF : TOTAL;
	if (word_is(lines, i, "avg"))
		return self ? SELF_AVG : TOTAL_AVG;
	return word_is(lines, i, "stdv") ? OTHER : OTHER_TIME;
}

static int read_header(struct table *table, const struct lines *lines, struct error *err)
{
	bool has_calls = false;

	table->nr_fields = 0;
	for (size_t at = 0; at + 1 < lines->words.nr && table->nr_fields < MAX_FIELDS;) {
		table->fields[table->nr_fields] = take_heading(lines, &at);
		has_calls |= table->fields[table->nr_fields++] == CALLS;
	}
	if (++table->number > MAX_RUNS)
		return lines_complain(lines, "is over the limit of " LIMIT_TEXT(MAX_RUNS) " runs", err);
	if (has_calls)
		return 0;
	return lines_complain(lines,
			      "has no column Calls; run 'uftrace report' without --avg-self or --avg-total",
			      err);
}

/* uftrace leaves a time of zero blank, and its "1.030 m" is a minute and 30 seconds. */
static double take_time_ns(const struct lines *lines, size_t *at)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	double value = lines_amount(lines_word(lines, *at));

	if (!strpbrk(lines_word(lines, *at), ".,"))
		return 0;
	*at += 2;
	for (size_t i = 0; i < ARRAY_SIZE(units); i++)
		if (word_is(lines, *at - 1, units[i]))
			return round(value * pow(1e3, (double)i));
	if (word_is(lines, *at - 1, "m"))
		return 1e9 * (60 * trunc(value) + round(1e3 * (value - trunc(value))));
	return NAN;
}

/* A C++ name can have spaces. */
static const char *from_word(const char *line, size_t nr_words)
{
	while (nr_words--) {
		line += strcspn(line, " \t");
		line += strspn(line, " \t");
	}
	return line;
}

static int read_row(struct counters *counters, const struct table *table,
		    const struct lines *lines, struct error *err)
{
	double values[NR_KINDS] = { NAN, NAN, NAN, NAN };
	struct counters_row *row;
	bool valid = true;
	char label[32];
	size_t at = 0;

	if (strchr("+-", *lines->line))
		return lines_complain(lines,
				      "is a difference; import the two reports that --diff compared", err);
	for (size_t i = 0; i < table->nr_fields; i++) {
		enum field field = table->fields[i];

		if (field <= OTHER_TIME)
			values[field] = take_time_ns(lines, &at);
		else
			values[field] = lines_amount(lines_word(lines, at++));
		valid = valid && (field == OTHER || !isnan(values[field]));
	}
	if (!valid || at >= lines->words.nr || values[CALLS] != trunc(values[CALLS]))
		return lines_complain(lines,
				      "does not fit uftrace's header, with times in us, ms, s or m; correct or delete it",
				      err);
	snprintf(label, sizeof(label), "%zu", table->number);
	row = counters_add_row(counters, label, from_word(lines->line, at));
	row->calls = values[CALLS];
	row->time_ns = isnan(values[TOTAL]) ? values[TOTAL_AVG] * row->calls : values[TOTAL];
	row->self_ns = isnan(values[SELF]) ? values[SELF_AVG] * row->calls : values[SELF];
	return 0;
}

int uftrace_read(struct counters *counters, const char *text, struct error *err)
{
	struct lines lines = { .rest = text };
	struct table table = {};
	int ret = 0;

	while (!ret && lines_next(&lines)) {
		if (is_header(&lines))
			ret = read_header(&table, &lines, err);
		else if (table.number && !strchr("#=", *lines.line))
			ret = read_row(counters, &table, &lines, err);
	}
	lines_clear(&lines);
	strlist_add(&counters->notes, "From uftrace, whose times include its own cost, and sleep.");
	if (!ret && !counters->nr_rows)
		return error_set(err, -ENODATA, "the uftrace report lists no function");
	return ret;
}
