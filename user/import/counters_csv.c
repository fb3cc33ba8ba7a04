// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/counters_csv.h"
#include "recording/api.h"
#include "util/api.h"

enum role { ROLE_RUN, ROLE_FUNCTION, ROLE_CALLS, ROLE_TIME, ROLE_SELF, ROLE_EVENT, ROLE_NONE };

struct column {
	enum role role;
	size_t event;
	double ns_per_unit;
};

struct reader {
	struct counters *counters;
	const struct sheet *sheet;
	struct column *columns;
	int place[ROLE_EVENT];	/* the column of each role, or -1 */
};

bool counters_csv_is_key(const char *cell)
{
	return !strcasecmp(cell, "function");
}

bool counters_csv_recognise(const struct sheet *sheet)
{
	return sheet_find(sheet, "function") >= 0 &&
	       (sheet_find(sheet, "run") >= 0 || sheet_find(sheet, "calls") >= 0);
}

static struct column classify(const char *name)
{
	static const char *const words[] = {
		[ROLE_RUN] = "run", [ROLE_FUNCTION] = "function", [ROLE_CALLS] = "calls",
	};
	double time = sheet_time_unit(name, "time"), self = sheet_time_unit(name, "self_time");

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (!strcasecmp(name, words[i]))
			return (struct column){ .role = (enum role)i };
	if (time > 0)
		return (struct column){ .role = ROLE_TIME, .ns_per_unit = 1e9 / time };
	if (self > 0)
		return (struct column){ .role = ROLE_SELF, .ns_per_unit = 1e9 / self };
	return (struct column){ .role = ROLE_EVENT };
}

/* Returns what is wrong with the column, or NULL. */
static const char *add_column(struct reader *reader, size_t i, bool is_profile)
{
	const char *name = sheet_text(reader->sheet->rows[0].cells[i]);
	struct column *column = &reader->columns[i];
	struct counters *counters = reader->counters;

	*column = classify(name);
	if (column->role != ROLE_EVENT) {
		if (reader->place[column->role] >= 0)
			return "is there twice; rename or delete one";
		reader->place[column->role] = (int)i;
		return NULL;
	}
	if (is_profile || sheet_is_row_numbers(reader->sheet, i) ||
		   sheet_is_empty(reader->sheet, i)) {
		column->role = ROLE_NONE;
		return NULL;
	}
	if (*name && sheet_is_text(reader->sheet, i)) {
		sheet_note_text(reader->sheet, i, &counters->notes);
		column->role = ROLE_NONE;
		return NULL;
	}
	if (!*name)
		return "has no name; name or delete it";
	if (strlist_find(&counters->events, name) >= 0)
		return "is there twice; rename or delete one";
	if (counters->events.nr == MAX_EVENTS)
		return "is over the limit of " LIMIT_TEXT(MAX_EVENTS) " events";
	column->event = strlist_add(&counters->events, name);
	return NULL;
}

static int read_header(struct reader *reader, struct error *err)
{
	const struct sheet *sheet = reader->sheet;
	bool is_profile = sheet_find(sheet, "run") < 0;

	for (size_t i = 0; i < sheet->rows[0].nr; i++) {
		const char *complaint = add_column(reader, i, is_profile);

		if (complaint)
			return sheet_complain_header(sheet, i, complaint, err);
	}
	if (sheet->nr_rows == 1)
		return error_set(err, -EINVAL, "line %zu: the header has no rows below it",
				 sheet->rows[0].line);
	if ((sheet->nr_rows - 1) * reader->counters->events.nr > MAX_EVENT_VALUES)
		return error_set(err, -EFBIG, "more than %d values of events; split the file",
				 MAX_EVENT_VALUES);
	return 0;
}

static int read_number(const struct reader *reader, const struct sheet_row *cells, size_t i,
		       struct counters_row *row, struct error *err)
{
	const struct column *column = &reader->columns[i];
	double value;

	if (sheet_number(reader->sheet, cells, i, &value, err))
		return -EINVAL;
	if (column->role == ROLE_EVENT)
		row->events[column->event] = value;
	else if (value < 0)
		return sheet_complain(reader->sheet, cells, i,
				      "is negative; correct it, or delete the row", err);
	else if (column->role == ROLE_CALLS)
		row->calls = value;
	else if (column->role == ROLE_TIME)
		row->time_ns = value * column->ns_per_unit;
	else
		row->self_ns = value * column->ns_per_unit;
	return 0;
}

static int read_row(const struct reader *reader, const struct sheet_row *cells, struct error *err)
{
	const char *names[ROLE_FUNCTION + 1] = { [ROLE_RUN] = "1", [ROLE_FUNCTION] = "" };
	struct counters_row *row;

	for (size_t role = 0; role < ARRAY_SIZE(names); role++) {
		if (reader->place[role] >= 0)
			names[role] = sheet_text(cells->cells[reader->place[role]]);
		if (!*names[role])
			return sheet_complain(reader->sheet, cells, (size_t)reader->place[role],
					      "is empty; fill in every row", err);
	}
	row = counters_add_row(reader->counters, names[ROLE_RUN], names[ROLE_FUNCTION]);
	if (row->run == MAX_RUNS)
		return error_set(err, -EFBIG, "line %zu: more than %d runs; split the file",
				 cells->line, MAX_RUNS);
	if (reader->place[ROLE_CALLS] < 0)
		row->calls = 1;
	for (size_t i = 0; i < reader->sheet->rows[0].nr; i++) {
		enum role role = reader->columns[i].role;

		if (role > ROLE_FUNCTION && role < ROLE_NONE && read_number(reader, cells, i, row, err))
			return -EINVAL;
	}
	return 0;
}

static void note_uncounted(struct counters *counters)
{
	const struct counters_row *first = NULL;
	size_t nr = 0;

	for (size_t i = 0; i < counters->nr_rows; i++)
		if (isnan(counters->rows[i].calls) && !nr++)
			first = &counters->rows[i];
	if (first)
		strlist_addf(&counters->notes,
			     "The calls are missing in %zu of %zu rows, first for %.80s. They are unknown, not zero.",
			     nr, counters->nr_rows, counters->functions.list.items[first->function]);
}

int counters_csv_read(struct counters *counters, const struct sheet *sheet, struct error *err)
{
	struct reader reader = { counters, sheet, xcalloc(sheet->rows[0].nr, sizeof(struct column)), {} };
	int ret;

	memset(reader.place, 0xff, sizeof(reader.place));
	ret = read_header(&reader, err);
	for (size_t i = 1; !ret && i < sheet->nr_rows; i++)
		ret = read_row(&reader, &sheet->rows[i], err);
	if (reader.place[ROLE_CALLS] < 0)
		strlist_add(&counters->notes, "The file counts no calls, so each row stands for one.");
	note_uncounted(counters);
	free(reader.columns);
	return ret;
}
