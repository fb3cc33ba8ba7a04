// SPDX-License-Identifier: GPL-2.0
/* The Series CSV: a column of labels, and one for each metric. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "recording/bounds.h"
#include "recording/parse.h"
#include "recording/series.h"
#include "recording/sheet.h"
#include "util/alloc.h"

static int read_column(struct series *series, const struct sheet *sheet, size_t column,
		       struct strlist *names, struct error *err)
{
	const char *heading = sheet_text(sheet->rows[0].cells[column]);
	size_t index, first = series->labels.nr - (sheet->nr_rows - 1);
	struct metric traits;
	char *name = metric_parse(sheet_after_prefix(heading, "metric") ?: heading, &traits);
	bool bad_name = !*name || strlist_find(names, name) >= 0;

	strlist_add(names, name);
	index = series_add_metric(series, name, &traits);
	free(name);
	if (bad_name)
		return sheet_complain_header(sheet, column, "needs a name of its own", err);
	for (size_t i = 1; i < sheet->nr_rows; i++)
		if (sheet_number(sheet, &sheet->rows[i], column,
				 &series->metrics[index].values[first + i - 1], err))
			return -EINVAL;
	return 0;
}

static int check_size(const struct series *series, const struct sheet *sheet, struct error *err)
{
	size_t rows = series->labels.nr + sheet->nr_rows - 1, line = sheet->rows[0].line;
	size_t metrics = sheet->rows[0].nr - 1;

	if (sheet->nr_rows == 1)
		return error_set(err, -EINVAL, "line %zu: the header has no results below it", line);
	if (rows > MAX_RUNS || metrics > MAX_NAMED_COLUMNS || rows * metrics > MAX_SERIES_VALUES)
		return error_set(err, -EFBIG,
				 "more than %d rows, %d metrics or %d values; split the file",
				 MAX_RUNS, MAX_NAMED_COLUMNS, MAX_SERIES_VALUES);
	return 0;
}

/* Labels can be numbers too, such as builds, versions and dates. */
static bool is_named_as_labels(const char *heading)
{
	static const char *const words[] = {
		"label", "commit", "sha", "hash", "rev", "revision", "build", "version", "kernel",
		"release", "tag", "date", "day", "timestamp", "run", "id", "index", "number",
	};
	const char *last = heading + strlen(heading);

	/* By the last word: "build id" has labels, and "build time" has not. */
	while (last > heading && !strchr(" _-", last[-1]))
		last--;
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (!strcasecmp(last, words[i]) && !strcasestr(heading, "per"))
			return true;
	return false;
}

static bool counts_up(const struct sheet *sheet, size_t column)
{
	for (size_t i = 1; i < sheet->nr_rows; i++) {
		const char *cell = sheet->rows[i].cells[column];

		if (cell[strspn(cell, "0123456789")] ||
		    (i > 1 && strverscmp(sheet->rows[i - 1].cells[column], cell) >= 0))
			return false;
	}
	return true;
}

/* The first column that has labels, or else the first. */
static size_t find_labels(const struct sheet *sheet)
{
	/* pandas numbers its rows before the labels; with no labels, the numbers serve. */
	size_t first = sheet_is_row_numbers(sheet, 0) && !sheet_is_text(sheet, 0);
	bool numbered = !first && sheet->rows[0].nr > 2 && counts_up(sheet, 0);

	if (sheet->rows[0].nr - first < 2)
		return 0;
	for (size_t column = first; column < sheet->rows[0].nr; column++)
		if (is_named_as_labels(sheet->rows[0].cells[column]) ||
		    (!numbered && sheet_is_text(sheet, column)))
			return column;
	return first && sheet_is_empty(sheet, 0);
}

static int read_sheet(struct series *series, const struct sheet *sheet, struct error *err)
{
	size_t label = find_labels(sheet), end = sheet->rows[0].nr;
	size_t last = end - 1 - (label == end - 1);
	int ret = check_size(series, sheet, err);
	struct strlist names = {};

	for (size_t i = 1; !ret && i < sheet->nr_rows; i++)
		series_add_row(series, sheet_text(sheet->rows[i].cells[label]));
	for (size_t column = 0; !ret && column < end; column++) {
		bool last_chance = !names.nr && column == last;

		if (column == label || sheet_is_row_numbers(sheet, column))
			continue;
		if (sheet_is_text(sheet, column) && !last_chance)
			strlist_addf(&series->notes, "The column '%.80s' is left out: it holds text.",
				     sheet->rows[0].cells[column]);
		else if (!sheet_is_empty(sheet, column))
			ret = read_column(series, sheet, column, &names, err);
	}
	strlist_clear(&names);
	return ret;
}

int series_csv_read(struct series *series, const char *text, struct error *err)
{
	struct sheet sheet;
	int ret = parse_check_length(text, err) ?: sheet_parse(&sheet, text, NULL, err);

	if (ret)
		return ret;
	ret = read_sheet(series, &sheet, err);
	sheet_add_notes(&sheet, &series->notes);
	sheet_clear(&sheet);
	return ret;
}
