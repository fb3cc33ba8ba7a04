// SPDX-License-Identifier: GPL-2.0
/* netperf's classic tables, and what its -o, -O and -k options print. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/benchmarks.h"
#include "util/api.h"

#define BANNER " TEST from "
/* A heading runs down this many lines at most. */
#define HEADING_LINES 4

/* Every kind of output is brought to the keys of -k. */
static const struct {
	const char *heading;
	const char *key;
	const char *metric;
} selectors[] = {
	{ "Throughput", "THROUGHPUT", NULL },
	{ "Throughput Units", "THROUGHPUT_UNITS", NULL },
	{ "Remote Recv Throughput", "REMOTE_RECV_THROUGHPUT", NULL },
	{ "Local Recv Throughput", "LOCAL_RECV_THROUGHPUT", NULL },
	{ "Local Send Throughput", "LOCAL_SEND_THROUGHPUT", NULL },
	{ "Transaction Rate Tran/s", "TRANSACTION_RATE", NULL },
	{ "Local Send Size", "LOCAL_SEND_SIZE", NULL },
	{ "Request Size Bytes", "REQUEST_SIZE", NULL },
	{ "Response Size Bytes", "RESPONSE_SIZE", NULL },
	{ "Mean Latency Microseconds", "MEAN_LATENCY", "latency_avg[us lower]" },
	{ "Round Trip Latency usec/tran", "RT_LATENCY", "round_trip[us lower]" },
	{ "50th Percentile Latency Microseconds", "P50_LATENCY", "latency_p50[us lower]" },
	{ "90th Percentile Latency Microseconds", "P90_LATENCY", "latency_p90[us lower tail]" },
	{ "99th Percentile Latency Microseconds", "P99_LATENCY", "latency_p99[us lower tail]" },
	{ "Maximum Latency Microseconds", "MAX_LATENCY", "latency_max[us lower info]" },
};

struct reader {
	const struct strlist *lines;
	struct subtests *subtests;
	char name[64];		/* from the banner: "tcp_stream" */
	bool awaited;		/* no result has followed that banner yet */
	struct facts fields;	/* of the result being read */
};

/* netperf prints -1 for what it did not measure. */
static double field(const struct reader *reader, const char *key)
{
	double value;

	return line_matches(facts_get(&reader->fields, key) ?: "", "#", &value) ? value : NAN;
}

static void put_throughput(const struct reader *reader, struct scores *figures)
{
	const char *unit = facts_get(&reader->fields, "THROUGHPUT_UNITS") ?: "";
	double arrived = field(reader, "REMOTE_RECV_THROUGHPUT"), value = field(reader, "THROUGHPUT");

	if (!strcmp(reader->name, "udp_stream") && !isnan(arrived))
		value = arrived;
	if (isnan(value) && !isnan(field(reader, "TRANSACTION_RATE"))) {
		value = field(reader, "TRANSACTION_RATE");
		unit = "Trans/s";
	}
	/* In a stream test, the side that does not send has 0 sent. */
	if (isnan(value))
		value = fmax(arrived, field(reader, "LOCAL_RECV_THROUGHPUT"));
	if (isnan(value))
		value = field(reader, "LOCAL_SEND_THROUGHPUT");
	scores_put(figures, value, "throughput[%.*s rate]", (int)strcspn(unit, " [],"), unit);
}

static void end_result(struct reader *reader)
{
	struct scores figures = {};
	char setup[100];

	put_throughput(reader, &figures);
	for (size_t i = 0; i < ARRAY_SIZE(selectors); i++)
		if (selectors[i].metric)
			scores_put(&figures, field(reader, selectors[i].key), "%s", selectors[i].metric);
	snprintf(setup, sizeof(setup), "%.15g %.15g %.15g", field(reader, "LOCAL_SEND_SIZE"),
		 field(reader, "REQUEST_SIZE"), field(reader, "RESPONSE_SIZE"));
	reader->awaited = reader->awaited && !figures.nr;
	subtests_add(reader->subtests, reader->name, setup, &figures);
	facts_clear(&reader->fields);
}

/* @name is a heading or a key. One that comes again starts the result of another copy. */
static void set_field(struct reader *reader, const char *name, const char *value)
{
	for (size_t i = 0; i < ARRAY_SIZE(selectors); i++) {
		if (strcmp(name, selectors[i].heading) != 0 && strcmp(name, selectors[i].key) != 0)
			continue;
		if (facts_get(&reader->fields, selectors[i].key))
			end_result(reader);
		facts_set(&reader->fields, selectors[i].key, value);
	}
}

/* Add the words of the @length bytes at @text to @words. */
static void add_words(struct strlist *words, const char *text, size_t length)
{
	for (size_t at = 0, size; at < length && text[at]; at += size ?: 1) {
		size = strcspn(text + at, " \t");
		if (size)
			strlist_addf(words, "%.*s", (int)(size < length - at ? size : length - at),
				     text + at);
	}
}

/* What lines @first to @last have in the columns from @start to @end. For free(). */
static char *column_text(const struct strlist *lines, size_t first, size_t last, size_t start,
			 size_t end)
{
	struct strlist words = {};
	char *text;

	for (size_t i = first; i <= last; i++)
		if (strnlen(lines->items[i], start + 1) > start)
			add_words(&words, lines->items[i] + start, end - start);
	text = strlist_join(&words, " ");
	strlist_clear(&words);
	return text;
}

/* -O: each value starts right below its heading, which is lines @first up to @row. */
static void read_aligned(struct reader *reader, size_t first, size_t row)
{
	const char *top = reader->lines->items[first], *values = reader->lines->items[row];
	size_t width = strlen(top), length = strlen(values);

	for (size_t start = 0, end; start < width && start < length; start = end) {
		char *heading, *value;

		for (end = start + 1; end < width; end++)
			if (top[end - 1] == ' ' && top[end] != ' ' &&
			    (end > length || values[end - 1] == ' '))
				break;
		if (end == width)
			end += length + 64;
		heading = column_text(reader->lines, first, row - 1, start, end);
		value = column_text(reader->lines, row, row, start, end);
		if (!strchr(value, ' '))
			set_field(reader, heading, value);
		free(heading);
		free(value);
	}
}

/* -o. The header's lines are joined, since a mail or a terminal may have wrapped it. */
static void read_csv(struct reader *reader, size_t first, size_t row)
{
	char *header = column_text(reader->lines, first, row - 1, 0, SIZE_MAX);
	struct strlist names = {}, values = {};
	char *cells = xstrdup(reader->lines->items[row]);
	bool quoted = false;

	for (char *at = cells; *at; at++) {
		quoted ^= *at == '"';
		if (quoted && *at == ',')
			*at = ' ';
	}
	strlist_split(&names, header, ',');
	strlist_split(&values, cells, ',');
	for (size_t i = 0; names.nr == values.nr && i < names.nr; i++)
		set_field(reader, names.items[i], values.items[i]);
	strlist_clear(&names);
	strlist_clear(&values);
	free(header);
	free(cells);
}

/*
 * The heading of a classic table's result, which follows "secs." in its line of @units, or
 * "Time" in the line @above: "10^6bits/sec", or "Rate" over "per sec". Returns its key.
 */
static const char *classic_heading(const char *above, const char *units, char unit[static 32])
{
	char word[24] = "";

	units = strstr(units, "secs") + strlen("secs");
	units += strspn(units, ". #\t");
	sscanf(strstr(above, "Time") ?: "", "Time %23s", word);
	if (!strncmp(units, "per tran", 8))
		return "RT_LATENCY";
	if (strncmp(units, "per sec", 7) != 0)
		snprintf(unit, 32, "%.*s", (int)strcspn(units, " \t"), units);
	else if (strstr(word, "its") || strstr(word, "ytes"))
		snprintf(unit, 32, "%s/sec", word);
	else
		snprintf(unit, 32, "Trans/s");
	return "THROUGHPUT";
}

/* The cells do not line up with their headings, but the time is the first to have decimals. */
static void read_classic_row(struct facts *fields, const char *row, const char *key, bool requests)
{
	struct strlist cells = {};
	size_t time = 0, result;

	add_words(&cells, row, SIZE_MAX);
	while (time < cells.nr && !strchr(cells.items[time], '.'))
		time++;
	for (result = time + 1; result < cells.nr && !strchr(cells.items[result], '.');)
		result++;
	if (result < cells.nr) {
		facts_set(fields, key, cells.items[result]);
		if (time >= 2)
			facts_set(fields, requests ? "RESPONSE_SIZE" : "LOCAL_SEND_SIZE",
				  cells.items[time - 1]);
		if (time >= 2 && requests)
			facts_set(fields, "REQUEST_SIZE", cells.items[time - 2]);
	}
	strlist_clear(&cells);
}

/* Returns the table's last line. UDP has a second row, of what arrived. */
static size_t read_classic(struct reader *reader, size_t units)
{
	char *const *lines = reader->lines->items, unit[32] = "";
	const char *key = classic_heading(lines[units - 1], lines[units], unit);
	bool requests = strstr(lines[units - 1], "Send   Recv");
	size_t row = units + 1;
	double v[2];

	end_result(reader);
	facts_set(&reader->fields, "THROUGHPUT_UNITS", unit);
	for (; row < reader->lines->nr && row <= units + 2 && line_matches(lines[row], "# #", v); row++)
		read_classic_row(&reader->fields, lines[row], key, requests);
	end_result(reader);
	return row - 1;
}

static void read_banner(struct reader *reader, const char *line)
{
	const char *start = strstr(line, "MIGRATED ") ? strstr(line, "MIGRATED ") + 9 : line;
	const char *end = strstr(line, BANNER);
	char name[sizeof(reader->name)];

	end_result(reader);
	snprintf(name, sizeof(name), "%.*s", end > start ? (int)(end - start) : 0, start);
	for (char *at = name; *at; at++)
		*at = (char)(isalnum((unsigned char)*at) ? tolower((unsigned char)*at) : '_');
	/* Parallel tests print all their banners first, so a table is not known by the last. */
	if (reader->awaited && strcmp(name, reader->name) != 0)
		*name = '\0';
	memcpy(reader->name, name, sizeof(name));
	reader->awaited = true;
}

static bool is_classic_units(const char *line)
{
	return line_matches(line, "bytes", NULL) && strstr(line, " secs");
}

/* Whether @line may be part of a heading, whose only digits are those of "50th". */
static bool is_heading(const char *line)
{
	for (const char *at = line; (at = strpbrk(at, "0123456789")); at++) {
		at += strspn(at, "0123456789") - 1;
		if (strncmp(at + 1, "th", 2) != 0)
			return false;
	}
	return !strchr(line, '=') && *line != '!' && !is_classic_units(line);
}

/* Whether a table's heading can start with @line, which then has a word over the second value. */
static bool is_top(const char *line, const char *row)
{
	size_t at = strcspn(row, " ");

	if (!row[at])
		return !strchr(line, ' ');
	at += strspn(row + at, " ");
	return strlen(line) > at && line[at - 1] == ' ' && line[at] != ' ';
}

static void read_selected(struct reader *reader, size_t first, size_t row)
{
	char *const *lines = reader->lines->items;
	size_t top = first;

	while (top < row && !strchr(lines[top], ','))
		top++;
	if (top < row && strchr(lines[row], ',')) {
		read_csv(reader, top, row);
		return;
	}
	top = row > first + HEADING_LINES ? row - HEADING_LINES : first;
	while (top < row && !is_top(lines[top], lines[row]))
		top++;
	if (top < row)
		read_aligned(reader, top, row);
}

void read_netperf(const struct transcript *t, struct subtests *subtests)
{
	struct reader reader = { .lines = &t->lines, .subtests = subtests };
	size_t first = SIZE_MAX;	/* of the lines that may be headings; none before a banner */

	for (size_t i = 0; i < t->lines.nr; i++) {
		const char *line = t->lines.items[i];
		char key[64];

		if (strstr(line, BANNER))
			read_banner(&reader, line);
		else if (first > i || is_heading(line))
			continue;
		else if (is_classic_units(line))
			i = read_classic(&reader, i);
		else if (sscanf(line, "%63[A-Z0-9_]", key) == 1 && line[strlen(key)] == '=')
			set_field(&reader, key, line + strlen(key) + 1);
		else if (first < i)
			read_selected(&reader, first, i);
		first = i + 1;
	}
	end_result(&reader);
}
