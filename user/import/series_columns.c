// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "import/chronology.h"
#include "import/series_columns.h"
#include "recording/api.h"
#include "util/api.h"

/* The last words of headings: "build id" has labels, and "build time" has not. */
#define LABEL_WORDS "label|commit|sha|hash|rev|revision|build|version|kernel|release|tag|date|" \
		    "day|timestamp|run|id|index|number"
/* Headings under which a greater number is later. */
#define COUNTER_WORDS "@(build|run|rev|revision|version|kernel|release|tag)?(?([ _-])@(id|no|number))|" \
		      "date|timestamp|epoch"
/* Labels that are so under any heading: releases, builds, dated snapshots and git's ancestors. */
#define VERSIONS "@(?(*[ _/-])v[0-9]*|?(linux-|vmlinuz-|kernel-)+([0-9]).+([0-9])?([.+-]*)|" \
		 "@(build|nightly)?([ _#-])+([0-9])|?(*[!0-9])20[0-9][0-9]?(-)[01][0-9]*|" \
		 "*~+([0-9])|*@{+([0-9])})"
#define UNIX_TIME "[12]?????????*"
#define KEY_WORDS "benchmark|bench|test|testcase|case|name|metric|workload|stressor|suite"
#define SIZE_WORDS "threads|tasks|jobs|clients|procs|processes|cpus|groups|size|n"

static const char *heading(const struct sheet *sheet, size_t column)
{
	return sheet->rows[0].cells[column];
}

static bool ends_with(const struct sheet *sheet, size_t column, const char *words)
{
	char *pattern = xasprintf("?(*[ _-])@(%s)", words);
	bool found = !fnmatch(pattern, heading(sheet, column), FNM_CASEFOLD | FNM_EXTMATCH);

	free(pattern);
	return found && fnmatch("*[ _-]per[ _-]*", heading(sheet, column), FNM_CASEFOLD);
}

static struct strlist cells_of(const struct sheet *sheet, size_t column)
{
	struct strlist cells = {};

	for (size_t i = 1; i < sheet->nr_rows; i++)
		strlist_add(&cells, sheet_text(sheet->rows[i].cells[column]));
	return cells;
}

/* Of the cells of @column or, with @other, of their pairs with its cells. */
static size_t count_distinct(const struct sheet *sheet, size_t column, int other)
{
	struct names seen = {};
	size_t nr;

	for (const struct sheet_row *row = sheet->rows + 1; row < sheet->rows + sheet->nr_rows; row++) {
		char *key = xasprintf("%s\n%s", row->cells[column], other < 0 ? "" : row->cells[other]);

		names_add(&seen, key);
		free(key);
	}
	nr = seen.list.nr;
	names_clear(&seen);
	return nr;
}

static bool every_cell(const struct sheet *sheet, size_t column, const char *pattern)
{
	for (size_t i = 1; i < sheet->nr_rows; i++)
		if (fnmatch(pattern, sheet->rows[i].cells[column], FNM_EXTMATCH))
			return false;
	return true;
}

/* How the labels move from row to row. */
struct steps {
	size_t forward;
	size_t back;
};

static struct steps count_steps(const struct strlist *cells, const size_t *order)
{
	size_t *rank = xcalloc(cells->nr, sizeof(*rank));
	struct steps steps = {};

	for (size_t i = 0; order && i < cells->nr; i++)
		rank[order[i]] = i;
	for (size_t i = 1; order && i < cells->nr; i++) {
		if (!strcmp(cells->items[i - 1], cells->items[i]))
			continue;
		steps.forward += rank[i] > rank[i - 1];
		steps.back += rank[i] < rank[i - 1];
	}
	free(rank);
	return steps;
}

/* Whether the column's numbers only rise or only fall, as those of builds and versions do. */
static bool is_sequence(const struct sheet *sheet, size_t column, bool repeats)
{
	struct strlist cells = cells_of(sheet, column);
	size_t *order = chronology_by_version(&cells);
	struct steps steps = count_steps(&cells, order);
	bool found = order && !(steps.forward && steps.back) &&
		     (repeats || steps.forward + steps.back + 1 == cells.nr);

	free(order);
	strlist_clear(&cells);
	return found;
}

/* "kernel" and "build id" may be numbers, but "unixbench_index" is a measurement. */
static bool is_named_as_labels(const struct sheet *sheet, size_t column)
{
	return ends_with(sheet, column, LABEL_WORDS) &&
	       (!strpbrk(heading(sheet, column), " _-") || sheet_is_text(sheet, column) ||
		is_sequence(sheet, column, true) ||
		(!every_cell(sheet, column, "*[.,]*") && !direction_of(heading(sheet, column), "") &&
		 !ends_with(sheet, column, "index")));
}

static bool is_dated(const struct sheet *sheet, size_t column)
{
	struct strlist cells = cells_of(sheet, column);
	size_t *order = chronology_by_date(&cells);
	bool dated = order;

	free(order);
	strlist_clear(&cells);
	return dated;
}

static enum series_role classify(const struct sheet *sheet, size_t column)
{
	bool text = sheet_is_text(sheet, column);

	if (sheet_is_empty(sheet, column) || (sheet_is_row_numbers(sheet, column) && !text))
		return SERIES_NOTHING;
	if (is_named_as_labels(sheet, column) || sheet_is_repeat_number(heading(sheet, column)) ||
	    (text && is_dated(sheet, column)))
		return SERIES_OTHER_LABELS;
	if (text && ends_with(sheet, column, "unit|units"))
		return SERIES_UNIT;
	return text ? SERIES_TEXT : SERIES_VALUES;
}

/* Numbers under no telling heading label the rows if they count them, or are seconds since 1970. */
static bool counts_results(const struct sheet *sheet, const struct series_columns *c, size_t column)
{
	if (c->nr_values < 2 || column != (c->roles[0] == SERIES_NOTHING))
		return false;
	if (direction_of(heading(sheet, column), "") && !every_cell(sheet, column, UNIX_TIME))
		return false;
	/* Beside the names of benchmarks, each number comes once for each. */
	return is_sequence(sheet, column,
			   c->roles[column + 1] == SERIES_TEXT && count_distinct(sheet, column, -1) > 2 &&
			   2 * count_distinct(sheet, column + 1, -1) < sheet->nr_rows &&
			   count_distinct(sheet, column, (int)column + 1) == sheet->nr_rows - 1);
}

/* As the labels of the rows. */
enum fitness { UNFIT, FIT_REPEATED, FIT_TEXT, FIT_COUNTING, FIT_NAMED };

static enum fitness fitness(const struct sheet *sheet, const struct series_columns *c, size_t column)
{
	size_t distinct;

	if (c->roles[column] == SERIES_VALUES)
		return counts_results(sheet, c, column) ? FIT_COUNTING : UNFIT;
	if (c->roles[column] != SERIES_TEXT && c->roles[column] != SERIES_OTHER_LABELS)
		return UNFIT;
	distinct = count_distinct(sheet, column, -1);
	if (2 * distinct < sheet->nr_rows && ends_with(sheet, column, KEY_WORDS))
		return UNFIT;
	if (distinct == 1 ||
	    (distinct + 1 < sheet->nr_rows && sheet_is_repeat_number(heading(sheet, column))))
		return FIT_REPEATED;
	return c->roles[column] == SERIES_TEXT ? FIT_TEXT : FIT_NAMED;
}

/*
 * A key parts the rows of one label. It is known by its heading, or else by coming
 * with most labels in most of its values.
 */
static bool is_key(const struct sheet *sheet, const struct series_columns *c, size_t column)
{
	bool text = c->roles[column] == SERIES_TEXT;
	size_t distinct, labels, pairs;

	if ((!text && (c->roles[column] != SERIES_VALUES || c->nr_values < 2 ||
		       !ends_with(sheet, column, SIZE_WORDS))) || !every_cell(sheet, column, "?*"))
		return false;
	distinct = count_distinct(sheet, column, -1);
	if (text && ends_with(sheet, column, KEY_WORDS) && 2 * distinct < sheet->nr_rows)
		return distinct > 1 || (c->nr_values == 1 && sheet->nr_rows > 2);
	if (c->labels < 0)
		return false;
	labels = count_distinct(sheet, (size_t)c->labels, -1);
	pairs = count_distinct(sheet, column, c->labels);
	return labels > 2 && pairs > labels && 3 * pairs >= 2 * labels * distinct;
}

static void assign_roles(struct series_columns *c, const struct sheet *sheet)
{
	size_t nr = sheet->rows[0].nr;
	enum fitness best = UNFIT;

	for (size_t i = 0; i < nr; i++) {
		c->roles[i] = classify(sheet, i);
		if (c->roles[i] == SERIES_UNIT && c->unit >= 0)
			c->roles[i] = SERIES_TEXT;
		else if (c->roles[i] == SERIES_UNIT)
			c->unit = (int)i;
		c->nr_values += c->roles[i] == SERIES_VALUES;
	}
	/* With no column of numbers, reading the last says what is wrong with it. */
	if (!c->nr_values) {
		c->roles[nr - 1] = SERIES_VALUES;
		c->nr_values = 1;
	}
	for (size_t i = 0; i < nr; i++) {
		enum fitness fit = fitness(sheet, c, i);

		c->labels = fit > best ? (int)i : c->labels;
		best = fit > best ? fit : best;
	}
	if (c->labels >= 0) {
		c->nr_values -= c->roles[c->labels] == SERIES_VALUES;
		c->roles[c->labels] = SERIES_LABELS;
	}
	for (size_t i = 0; i < nr; i++) {
		if (!is_key(sheet, c, i))
			continue;
		c->nr_values -= c->roles[i] == SERIES_VALUES;
		c->roles[i] = SERIES_KEY;
		c->nr_keys++;
	}
}

static void reverse(size_t *order, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		order[i] = nr - 1 - i;
}

/* Other numbers may count back, as "days_ago" does, or have nothing to do with time. */
static bool counts_time(const struct sheet *sheet, size_t column)
{
	if (ends_with(sheet, column, COUNTER_WORDS) &&
	    every_cell(sheet, column, "?([r#])+([0-9])?([.+-]*)"))
		return true;
	if (sheet_is_text(sheet, column))
		return every_cell(sheet, column, VERSIONS);
	return ends_with(sheet, column, "time|ts|when") && every_cell(sheet, column, UNIX_TIME);
}

/*
 * Returns whether @column tells the order. Beside commits, dates tell only its direction, since a
 * commit may be dated before its parent. Versions may have been tested in any order.
 */
static bool order_by(struct series_columns *c, const struct sheet *sheet, size_t column, bool dates,
		     struct strlist *notes)
{
	struct strlist cells = cells_of(sheet, column);
	size_t *order = dates ? chronology_by_date(&cells) : chronology_by_version(&cells);
	struct steps steps = count_steps(&cells, order);
	bool labels = (int)column == c->labels;
	bool falls = steps.back > (dates ? 1 : 4) * steps.forward;
	bool certain = dates || (order && counts_time(sheet, column));

	if (falls && !certain) {
		if (labels)
			strlist_addf(notes, "'%.80s' falls, but is not known to be a date or a version, so the first row is taken for the oldest.",
				     heading(sheet, column));
	} else if (falls && !(dates && labels && steps.forward)) {
		reverse(c->order, cells.nr);
		strlist_addf(notes, "The newest row is first, by '%.80s', so rows count from the end.",
			     heading(sheet, column));
	} else if (order && steps.back && labels &&
		   (dates || chronology_is_alphabetical(&cells))) {
		memcpy(c->order, order, cells.nr * sizeof(*order));
		certain = true;
		strlist_addf(notes, "The rows were sorted by '%.80s', and count from the oldest.",
			     heading(sheet, column));
	}
	free(order);
	strlist_clear(&cells);
	return certain && (steps.forward || steps.back);
}

static void find_order(struct series_columns *c, const struct sheet *sheet, struct strlist *notes)
{
	bool found = false;

	for (size_t i = 0; i + 1 < sheet->nr_rows; i++)
		c->order[i] = i;
	for (int dates = 1; dates >= 0; dates--) {
		if (!found && c->labels >= 0)
			found = order_by(c, sheet, (size_t)c->labels, dates, notes);
		for (size_t i = 0; !found && i < sheet->rows[0].nr; i++)
			if (c->roles[i] == SERIES_OTHER_LABELS &&
			    (dates || (!sheet_is_repeat_number(heading(sheet, i)) &&
				       is_sequence(sheet, i, true))))
				found = order_by(c, sheet, i, dates, notes);
	}
}

void series_columns_init(struct series_columns *columns, const struct sheet *sheet,
			 struct strlist *notes)
{
	*columns = (struct series_columns){
		.roles = xcalloc(sheet->rows[0].nr, sizeof(*columns->roles)),
		.labels = -1,
		.unit = -1,
		.order = xcalloc(sheet->nr_rows, sizeof(*columns->order)),
	};
	assign_roles(columns, sheet);
	find_order(columns, sheet, notes);
	for (size_t i = 0; i < sheet->rows[0].nr; i++) {
		if (columns->roles[i] == SERIES_TEXT)
			sheet_note_text(sheet, i, notes);
		else if (columns->roles[i] == SERIES_OTHER_LABELS)
			strlist_addf(notes, "The column '%.80s' is left out: it holds labels.",
				     heading(sheet, i));
	}
}

void series_columns_clear(struct series_columns *columns)
{
	free(columns->roles);
	free(columns->order);
}
