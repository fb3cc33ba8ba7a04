// SPDX-License-Identifier: GPL-2.0
/* What the cells of a sheet mean. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/sheet.h"
#include "recording/api.h"
#include "util/api.h"

int sheet_find(const struct sheet *sheet, const char *name)
{
	for (size_t i = 0; i < sheet->rows[0].nr; i++)
		if (!strcasecmp(sheet->rows[0].cells[i], name))
			return (int)i;
	return -1;
}

bool sheet_is_empty(const struct sheet *sheet, size_t column)
{
	for (size_t i = 1; i < sheet->nr_rows; i++)
		if (*sheet->rows[i].cells[column])
			return false;
	return !*sheet->rows[0].cells[column];
}

/* Such as "12 ms", "3MB" or "5%"; but not a date, a version or a commit. */
static bool has_unit(const char *cell)
{
	size_t digits = strspn(cell, "0123456789.,");
	const char *unit = cell + digits + (cell[digits] == ' ');

	return digits && !strpbrk(unit, "0123456789 ") && strpbrk(unit, "s%Bz");
}

bool sheet_is_failed_number(const char *cell)
{
	char *end;

	strtod(cell, &end);
	return (end > cell && !*end) || (*cell == '#' && strchr(cell, '!'));
}

bool sheet_is_text(const struct sheet *sheet, size_t column)
{
	size_t words = 0, numbers = 0;

	for (size_t i = 1; i < sheet->nr_rows && words + sheet->nr_rows - i > 4 * numbers; i++) {
		const char *cell = sheet->rows[i].cells[column];
		double value;

		if (numeral_parse(cell, '.', &value) != -EINVAL || has_unit(cell) ||
		    sheet_is_failed_number(cell))
			numbers++;
		else
			words += !sheet_is_blank(cell);
	}
	/* One short commit id in twenty or so is all digits. */
	return words > 4 * numbers;
}

void sheet_note_text(const struct sheet *sheet, size_t column, struct strlist *notes)
{
	strlist_addf(notes, "The column '%.80s' is left out: it holds text.",
		     sheet->rows[0].cells[column]);
}

bool sheet_is_repeat_number(const char *heading)
{
	static const char *const words[] = { "run", "iteration", "trial", "repeat", "sample" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (!strcasecmp(heading, words[i]))
			return true;
	return false;
}

bool sheet_is_row_numbers(const struct sheet *sheet, size_t column)
{
	const char *name = sheet->rows[0].cells[column];

	return !column && (!*name || !strcmp(name, "Unnamed: 0") || !strcmp(name, "#"));
}

double sheet_time_unit(const char *name, const char *word)
{
	static const struct {
		const char *name;
		double per_s;
	} units[] = {
		{ "s", 1 }, { "sec", 1 }, { "seconds", 1 }, { "ms", 1e3 }, { "us", 1e6 },
		{ "\u00b5s", 1e6 }, { "\u03bcs", 1e6 }, { "ns", 1e9 },
	};
	size_t gap;

	for (; *word; word++, name++)
		if (tolower((unsigned char)*name) != *word && !(*word == '_' && *name == ' '))
			return 0;
	if (!*name)
		return 1;
	gap = strspn(name, " _-([");
	for (size_t i = 0; gap && i < ARRAY_SIZE(units); i++) {
		size_t length = strlen(units[i].name);

		if (!strncasecmp(name + gap, units[i].name, length) &&
		    strspn(name + gap + length, ")]") == strlen(name + gap + length))
			return units[i].per_s;
	}
	return 0;
}

const char *sheet_after_prefix(const char *name, const char *word)
{
	if (strncasecmp(name, word, strlen(word)) != 0)
		return NULL;
	name += strlen(word);
	name += strspn(name, " ");
	return *name == ':' ? name + 1 + strspn(name + 1, " ") : NULL;
}

bool sheet_is_total(const char *cell)
{
	return !strcmp(cell, "Total") || !strcmp(cell, "TOTAL") || !strcmp(cell, "Grand Total") ||
	       !strcmp(cell, "Average");
}

bool sheet_needs_guard(const char *text)
{
	double value;

	text += strspn(text, "'");
	if (numeral_parse(text, '.', &value) != -EINVAL)
		return strpbrk(text, ", +");
	return (*text && strchr("=+-@#`\t\r\n ", *text)) || sheet_is_total(text);
}

const char *sheet_text(const char *cell)
{
	return *cell == '\'' && sheet_needs_guard(cell) ? cell + 1 : cell;
}

int sheet_complain_header(const struct sheet *sheet, size_t column, const char *complaint,
			  struct error *err)
{
	return error_set(err, -EINVAL, "line %zu: column %zu, '%.80s', %s", sheet->rows[0].line,
			 column + 1, sheet->rows[0].cells[column], complaint);
}

bool sheet_is_blank(const char *cell)
{
	static const char *const blanks[] = { "", "NA", "N/A", "#N/A", "null" };

	for (size_t i = 0; i < ARRAY_SIZE(blanks); i++)
		if (!strcasecmp(cell, blanks[i]))
			return true;
	return false;
}

int sheet_complain(const struct sheet *sheet, const struct sheet_row *row, size_t column,
		   const char *complaint, struct error *err)
{
	return error_set(err, -EINVAL, "line %zu, column %.80s: '%.40s' %s", row->line,
			 sheet->rows[0].cells[column], row->cells[column], complaint);
}

int sheet_number(const struct sheet *sheet, const struct sheet_row *row, size_t column,
		 double *value, struct error *err)
{
	int ret = numeral_parse(row->cells[column], sheet->decimal_mark, value);

	if (ret == -EDOM)
		return sheet_complain(sheet, row, column,
				      "may have a decimal mark or a thousands separator; save the file with commas between cells and numbers like 1234.5",
				      err);
	if (ret && !sheet_is_blank(row->cells[column]))
		return sheet_complain(sheet, row, column,
				      "is not a number; correct it, or delete its row or column",
				      err);
	if (fabs(*value) > MAX_VALUE)
		return sheet_complain(sheet, row, column, "is too large to be a measurement", err);
	return 0;
}
