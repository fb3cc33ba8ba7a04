// SPDX-License-Identifier: GPL-2.0
/* A row under its headings, aligned or between commas; and a run of KEY=VALUE lines. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/records.h"

/* An aligned heading runs down this many lines at most. */
#define HEADING_LINES 4
#define KEY_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* The words that lines @first to @last have in the columns from @start to @end. For free(). */
static char *column_text(const struct strlist *lines, size_t first, size_t last, size_t start,
			 size_t end)
{
	struct strlist words = {};
	char *joined;

	for (size_t i = first; i <= last; i++) {
		const char *text = lines->items[i];

		if (strnlen(text, start + 1) <= start)
			continue;
		for (size_t at = start, size; at < end && text[at]; at += size ?: 1) {
			size = strcspn(text + at, " \t");
			if (size)
				strlist_addf(&words, "%.*s", (int)(size < end - at ? size : end - at),
					     text + at);
		}
	}
	joined = strlist_join(&words, " ");
	strlist_clear(&words);
	return joined;
}

/* Each value starts right below its heading, which is lines @first up to @row. */
static void read_aligned(const struct strlist *lines, size_t first, size_t row,
			 struct record_sink *sink)
{
	const char *top = lines->items[first], *values = lines->items[row];
	size_t width = strnlen(top, 4096), length = strlen(values);

	for (size_t start = 0, end; start < width && start < length; start = end) {
		char *heading, *value;

		for (end = start + 1; end < width; end++)
			if (top[end - 1] == ' ' && top[end] != ' ' &&
			    (end > length || values[end - 1] == ' '))
				break;
		if (end == width)
			end += length + 64;
		heading = column_text(lines, first, row - 1, start, end);
		value = column_text(lines, row, row, start, end);
		sink->field(sink, heading, value);
		free(heading);
		free(value);
	}
}

/* The header's lines are joined, since a mail or a terminal may have wrapped it. */
static void read_csv(const struct strlist *lines, size_t first, size_t row,
		     struct record_sink *sink)
{
	char *header = column_text(lines, first, row - 1, 0, SIZE_MAX);
	struct strlist names = {}, values = {};
	char *cells = xstrdup(lines->items[row]);
	bool quoted = false;

	for (char *at = cells; *at; at++) {
		quoted ^= *at == '"';
		if (quoted && *at == ',')
			*at = ' ';
	}
	strlist_split(&names, header, ',');
	strlist_split(&values, cells, ',');
	for (size_t i = 0; names.nr == values.nr && i < names.nr; i++)
		sink->field(sink, names.items[i], values.items[i]);
	strlist_clear(&names);
	strlist_clear(&values);
	free(header);
	free(cells);
}

/* Whether @line may be part of a heading, whose only digits are those of "50th". */
static bool is_heading(const char *line)
{
	for (const char *at = line; (at = strpbrk(at, "0123456789")); at++) {
		at += strspn(at, "0123456789") - 1;
		if (strncmp(at + 1, "th", 2) != 0)
			return false;
	}
	return !strchr(line, '=') && *line != '!';
}

/* Whether a table's heading can start with @line, which then has a word over the second value. */
static bool is_top(const char *line, const char *row)
{
	size_t at = strcspn(row, " ");

	if (!row[at])
		return !strchr(line, ' ');
	at += strspn(row + at, " ");
	return at && strlen(line) > at && line[at - 1] == ' ' && line[at] != ' ';
}

static void read_row(const struct strlist *lines, size_t first, size_t row,
		     struct record_sink *sink)
{
	size_t top = first;

	while (top < row && !strchr(lines->items[top], ','))
		top++;
	if (top < row && strchr(lines->items[row], ',')) {
		read_csv(lines, top, row, sink);
	} else {
		top = row > first + HEADING_LINES ? row - HEADING_LINES : first;
		while (top < row && !is_top(lines->items[top], lines->items[row]))
			top++;
		if (top < row)
			read_aligned(lines, top, row, sink);
	}
	sink->field(sink, NULL, NULL);
}

static size_t key_length(const struct strlist *lines, size_t i)
{
	size_t length = i < lines->nr ? strspn(lines->items[i], KEY_LETTERS) : 0;

	return length && lines->items[i][length] == '=' ? length : 0;
}

/*
 * The KEY=VALUE lines from @i on, which is moved to the last. A key that comes again starts the
 * record of another copy, which must have as many.
 */
static bool read_keys(const struct strlist *lines, size_t *i, struct record_sink *sink)
{
	struct names keys = {};
	size_t first = *i;
	bool whole = true;

	for (size_t length; (length = key_length(lines, *i)); ++*i) {
		size_t index = names_add_n(&keys, lines->items[*i], length);

		whole &= index == (*i - first) % keys.list.nr;
		if (!index && *i > first)
			sink->field(sink, NULL, NULL);
		sink->line(sink, *i, 0);
		sink->field(sink, keys.list.items[index], lines->items[*i] + length + 1);
	}
	sink->field(sink, NULL, NULL);
	whole &= (*i - first) % (keys.list.nr ?: 1) == 0;
	names_clear(&keys);
	--*i;
	return whole;
}

bool records_of_tables(const struct transcript *t, struct record_sink *sink)
{
	size_t first = 0;	/* of the lines that may be headings */
	bool whole = true;

	for (size_t i = 0; i < t->lines.nr; i++) {
		if (key_length(&t->lines, i)) {
			whole &= read_keys(&t->lines, &i, sink);
		} else {
			sink->line(sink, i, 0);
			if (is_heading(t->lines.items[i]))
				continue;
			if (first < i)
				read_row(&t->lines, first, i, sink);
		}
		first = i + 1;
	}
	return whole;
}
