// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/sheet.h"
#include "recording/api.h"
#include "util/api.h"

#define MAX_TITLE_LINES 100
/* A total, and an average. */
#define MAX_SUMMARIES 2

struct splitter {
	const char *at;
	const char *end;
	size_t line;
	char delimiter;
	char *next_string;
};

static char *trim(char *s)
{
	static const char no_break[] = "\u00a0";
	size_t length;

	while (*s == ' ' || *s == '\t' || *s == '\n' || !strncmp(s, no_break, 2))
		s += *s == *no_break ? 2 : 1;
	for (length = strlen(s); length; s[length] = '\0') {
		if (strchr(" \t\n", s[length - 1]))
			length--;
		else if (length >= 2 && !strcmp(s + length - 2, no_break))
			length -= 2;
		else
			break;
	}
	return s;
}

static bool at_char(const struct splitter *s, char c)
{
	return s->at < s->end && *s->at == c;
}

static bool at_cell_end(const struct splitter *s)
{
	return s->at == s->end || *s->at == s->delimiter || *s->at == '\n';
}

static void skip_spaces(struct splitter *s)
{
	while (at_char(s, ' '))
		s->at++;
}

/* As in RFC 4180, but with spaces around any quotes. NULL if a quote is out of place. */
static char *take_cell(struct splitter *s)
{
	char *cell = s->next_string;
	bool quoted;

	skip_spaces(s);
	quoted = at_char(s, '"');
	for (s->at += quoted; quoted ? s->at < s->end : !at_cell_end(s); s->at++) {
		if (at_char(s, '"') && !quoted)
			return NULL;
		if (at_char(s, '"')) {
			s->at++;
			quoted = at_char(s, '"');
			if (!quoted)
				break;
		}
		s->line += at_char(s, '\n');
		*s->next_string++ = *s->at;
	}
	s->next_string++;
	skip_spaces(s);
	return !quoted && at_cell_end(s) ? trim(cell) : NULL;
}

static bool take_row(struct splitter *s, struct sheet_row *row)
{
	for (;; s->at++) {
		char *cell = take_cell(s);

		if (!cell)
			return false;
		if (row->nr <= MAX_COLUMNS)
			*array_push(row->cells, row->nr) = cell;
		if (!at_char(s, s->delimiter))
			return true;
	}
}

/* The number of cells, without the empty ones at the end. */
static size_t row_width(const struct sheet_row *row)
{
	size_t width = row->nr;

	while (width && !*row->cells[width - 1])
		width--;
	return width;
}

/* A comment has no delimiter straight after its first word, as "#1," or "#N/A," has. */
static bool is_comment(const char *line, char delimiter)
{
	const char ends[] = { delimiter, ' ', '\n', '\0' };

	if (!strncmp(line, "```", 3))
		return true;
	return *line == '#' && line[strcspn(line, ends)] != delimiter;
}

/* Split the @size bytes of @text, whose first line is the header and number @line. */
static int split(struct sheet *sheet, const char *text, size_t size, size_t line, char delimiter,
		 struct error *err)
{
	struct splitter s = { text, text + size, line, delimiter, xcalloc(size + 2, 1) };

	*sheet = (struct sheet){ .strings = s.next_string };
	for (; s.at < s.end; s.at += at_char(&s, '\n'), s.line++) {
		struct sheet_row row = { .line = s.line };
		bool whole;

		if (s.at > text && is_comment(s.at, delimiter)) {
			s.at += strcspn(s.at, "\n");
			continue;
		}
		whole = take_row(&s, &row);
		if (whole && row_width(&row))
			*array_push(sheet->rows, sheet->nr_rows) = row;
		else
			free(row.cells);
		if (!whole)
			return error_set(err, -EINVAL,
					 "line %zu: a quote (\") is out of place or never closed",
					 row.line);
	}
	return 0;
}

struct header {
	const char *text;
	size_t line;
	size_t width;
	char delimiter;
};

struct shape {
	size_t cells;
	size_t width;		/* without the empty cells at the end */
	bool has_key;
	bool names;		/* two cells or more, and no number */
	bool labelled;		/* the first cell is a word, and no date or commit */
	bool values;		/* a number after the first cell */
};

static struct shape shape_of(const char *line, char delimiter, bool (*is_key)(const char *cell))
{
	size_t length = strcspn(line, "\n");
	struct shape shape = {};
	struct error ignored;
	struct sheet sheet;

	if (delimiter != ',' && !memchr(line, delimiter, length))
		return shape;
	if (!split(&sheet, line, length, 1, delimiter, &ignored) && sheet.nr_rows) {
		shape.cells = sheet.rows[0].nr;
		shape.width = row_width(&sheet.rows[0]);
		shape.labelled = !sheet_is_blank(sheet.rows[0].cells[0]) &&
				 strcmp(sheet.rows[0].cells[0], "-") != 0 &&
				 !strpbrk(sheet.rows[0].cells[0], "0123456789");
		shape.names = shape.width > 1 && !sheet_is_blank(sheet.rows[0].cells[shape.width - 1]);
	}
	for (size_t i = 0; i < shape.width && !shape.has_key; i++) {
		const char *cell = sheet.rows[0].cells[i];
		double value;

		if (is_key) {
			shape.has_key = is_key(cell);
		} else if (numeral_parse(cell, '.', &value) != -EINVAL || sheet_is_failed_number(cell)) {
			shape.names = false;
			shape.values |= i > 0;
		}
	}
	sheet_clear(&sheet);
	return shape;
}

static const char *next_line(const char *text)
{
	text += strcspn(text, "\n");
	return text + (*text == '\n');
}

/* With no key to go by, a header is a row of names above a row that fits it, and is none. */
static bool fits_below(const char *line, char delimiter, size_t width)
{
	struct shape below = {};

	for (size_t i = 0; *line && !below.width && i < MAX_TITLE_LINES; i++) {
		line = next_line(line);
		if (!is_comment(line, delimiter))
			below = shape_of(line, delimiter, NULL);
	}
	return !below.width || (!(below.names && below.labelled) && below.cells >= width);
}

/* The widest candidate wins, since a title can have a "Time" of its own. */
static struct header find_header(const char *text, bool (*is_key)(const char *cell))
{
	struct header best = {};
	size_t value_rows = 0;

	for (size_t line = 1; *text && line <= MAX_TITLE_LINES && value_rows < 2; line++) {
		/* numpy writes its header as a comment. */
		const char *start = strncmp(text, "# ", 2) ? text : text + 2;
		bool values = false;

		for (const char *delimiter = "\t;|,"; *delimiter; delimiter++) {
			struct shape shape = shape_of(start, *delimiter, is_key);

			values |= shape.values && start == text;
			if (shape.width > best.width &&
			    (is_key ? shape.has_key :
				      shape.names && fits_below(start, *delimiter, shape.width)))
				best = (struct header){ start, line, shape.width, *delimiter };
		}
		value_rows = values ? value_rows + 1 : 0;
		text = next_line(text);
	}
	return best;
}

/* A single column: the line above the first number. */
static struct header find_lone_header(const char *text)
{
	struct header above = {};

	for (size_t line = 1; *text && line <= MAX_TITLE_LINES; line++, text = next_line(text)) {
		char *copy = xstrndup(text, strcspn(text, "\n")), *cell = trim(copy);
		double value;
		bool blank = !*cell, number = numeral_parse(cell, '.', &value) != -EINVAL;
		bool name = !strpbrk(cell, ",;|\t") && !isdigit((unsigned char)*cell);

		free(copy);
		if (number)
			return above;
		if (!blank)
			above = (struct header){ text, line, name, '\t' };
	}
	return (struct header){};
}

static bool rows_equal(const struct sheet_row *a, const struct sheet_row *b)
{
	size_t width = row_width(a);

	for (size_t i = 0; i < width && i < b->nr; i++)
		if (strcmp(a->cells[i], b->cells[i]) != 0)
			return false;
	return width == row_width(b);
}

static void drop_repeated_headers(struct sheet *sheet)
{
	size_t kept = 1;

	for (size_t i = 1; i < sheet->nr_rows; i++) {
		if (rows_equal(&sheet->rows[0], &sheet->rows[i]))
			free(sheet->rows[i].cells);
		else
			sheet->rows[kept++] = sheet->rows[i];
	}
	sheet->nr_rows = kept;
}

/* The word of a row such as "Total,12" or "12,Average", if no other row has it there. */
static const char *summary_label(const struct sheet *sheet, const struct sheet_row *row)
{
	const struct sheet_row *header = sheet->rows;
	size_t i = 0;
	double value;

	while (i + 1 < row->nr &&
	       (!*row->cells[i] || numeral_parse(row->cells[i], '.', &value) != -EINVAL))
		i++;
	if (!sheet_is_total(row->cells[i]) ||
	    (i && i < header->nr && sheet_after_prefix(header->cells[i], "param")))
		return NULL;
	for (const struct sheet_row *other = header + 1; i && other < row; other++)
		if (i < other->nr && !strcmp(other->cells[i], row->cells[i]))
			return NULL;
	return row->cells[i];
}

static void drop_summaries(struct sheet *sheet)
{
	while (sheet->nr_rows > 2 && sheet->notes.nr < MAX_SUMMARIES) {
		struct sheet_row *last = &sheet->rows[sheet->nr_rows - 1];
		const char *label = summary_label(sheet, last);

		if (!label)
			return;
		strlist_addf(&sheet->notes,
			     "Line %zu, '%s', is left out as a summary of the rows above it.",
			     last->line, label);
		free(last->cells);
		sheet->nr_rows--;
	}
}

static int check_widths(struct sheet *sheet, struct error *err)
{
	struct sheet_row *header = &sheet->rows[0];

	if (header->nr > MAX_COLUMNS)
		return error_set(err, -EFBIG, "line %zu: more than %d columns", header->line,
				 MAX_COLUMNS);
	header->nr = row_width(header);
	for (size_t i = 1; i < sheet->nr_rows; i++) {
		const struct sheet_row *row = &sheet->rows[i];

		if (row->nr < header->nr)
			return error_set(err, -EINVAL,
					 "line %zu: has only %zu of the header's %zu cells; complete or delete it",
					 row->line, row->nr, header->nr);
		if (row_width(row) > header->nr)
			return error_set(err, -EINVAL,
					 "line %zu: has %zu cells, and the header %zu; quote any cell that holds the separator",
					 row->line, row_width(row), header->nr);
	}
	return 0;
}

static char find_decimal_mark(const struct sheet *sheet, char delimiter)
{
	bool point = false, comma = false, any_comma = false;

	for (size_t i = 1; i < sheet->nr_rows; i++) {
		for (size_t k = 0; k < sheet->rows[0].nr; k++) {
			const char *cell = sheet->rows[i].cells[k];
			char mark = numeral_mark(cell);
			double value;

			point |= mark == '.';
			comma |= mark == ',';
			any_comma |= strchr(cell, ',') && numeral_parse(cell, 0, &value) == -EDOM;
		}
	}
	if (point != comma)
		return point ? '.' : ',';
	/* Semicolons are the sign of a locale in which 1.234 may be a whole number. */
	return any_comma || delimiter == ';' ? 0 : '.';
}

int sheet_parse(struct sheet *sheet, const char *text, bool (*is_key)(const char *cell),
		struct error *err)
{
	struct header header = find_header(text, is_key);
	int ret;

	*sheet = (struct sheet){};
	if (!header.width && !is_key)
		header = find_lone_header(text);
	if (!header.width)
		return error_set(err, -ENOMSG, "line 1: no header");
	ret = split(sheet, header.text, strlen(header.text), header.line, header.delimiter, err);
	if (!ret) {
		drop_repeated_headers(sheet);
		drop_summaries(sheet);
		ret = check_widths(sheet, err);
	}
	if (ret)
		sheet_clear(sheet);
	else
		sheet->decimal_mark = find_decimal_mark(sheet, header.delimiter);
	return ret;
}

void sheet_clear(struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->nr_rows; i++)
		free(sheet->rows[i].cells);
	free(sheet->rows);
	free(sheet->strings);
	strlist_clear(&sheet->notes);
	*sheet = (struct sheet){};
}
