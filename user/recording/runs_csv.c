// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/numeral.h"
#include "recording/runs_csv.h"
#include "recording/sheet.h"
#include "util/alloc.h"

#define MAX_NAMED_COLUMNS 1000
/* Far above any measurement, and low enough for sums of squares to stay finite. */
#define MAX_VALUE 1e30

enum role { ROLE_INDEX, ROLE_TIME, ROLE_BOOT, ROLE_PARAM, ROLE_METRIC, ROLE_FUNCTION };

struct column {
	enum role role;
	size_t index;		/* in param_names, metric_names or functions */
};

struct reader {
	struct recording *rec;
	struct sheet sheet;
	struct column *columns;
	double time_units_per_s;
	bool has_boot;
	uint32_t *probed;	/* by the row being read */
	size_t nr_probed;
};

/* Units in a second for "time", "time_ms", "Time (ms)" and so on; else 0. */
static double time_unit(const char *name)
{
	static const struct {
		const char *name;
		double per_s;
	} units[] = {
		{ "s", 1 }, { "sec", 1 }, { "seconds", 1 }, { "ms", 1e3 }, { "us", 1e6 },
		{ "\u00b5s", 1e6 }, { "\u03bcs", 1e6 }, { "ns", 1e9 },
	};
	size_t gap;

	if (strncasecmp(name, "time", strlen("time")) != 0)
		return 0;
	name += strlen("time");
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

static bool is_time(const char *name)
{
	return time_unit(name) > 0;
}

/* What follows "@word:" in @name, or NULL. */
static const char *after_prefix(const char *name, const char *word)
{
	if (strncasecmp(name, word, strlen(word)) != 0)
		return NULL;
	name += strlen(word);
	name += strspn(name, " ");
	return *name == ':' ? name + 1 + strspn(name + 1, " ") : NULL;
}

/* Returns what is wrong with the column, or NULL. */
static const char *add_named(struct strlist *names, const char *name, struct column *column)
{
	if (!*name)
		return "needs a name after the colon";
	if (strlist_find(names, name) >= 0)
		return "is there twice; rename or delete one";
	if (names->nr == MAX_NAMED_COLUMNS)
		return "is one too many of its kind";
	column->index = strlist_add(names, name);
	return NULL;
}

static const char *add_column(struct reader *reader, const char *name, struct column *column)
{
	const char *param = after_prefix(name, "param"), *metric = after_prefix(name, "metric");
	struct recording *rec = reader->rec;

	if (param) {
		column->role = ROLE_PARAM;
		return add_named(&rec->param_names, param, column);
	}
	if (metric) {
		column->role = ROLE_METRIC;
		return add_named(&rec->metric_names, metric, column);
	}
	if (!*name)
		return "has no name; name or delete it";
	if (recording_find_function(rec, name) >= 0)
		return "is there twice; add the two up, or name the second NAME#2";
	if (is_time(name)) {
		if (reader->time_units_per_s > 0)
			return "is a second time; delete it, or name it metric:NAME";
		column->role = ROLE_TIME;
		reader->time_units_per_s = time_unit(name);
	} else if (!strcasecmp(name, "boot")) {
		if (reader->has_boot)
			return "is there twice; rename or delete one";
		column->role = ROLE_BOOT;
		reader->has_boot = true;
	} else {
		column->role = ROLE_FUNCTION;
		column->index = recording_add_function(rec, name);
	}
	return NULL;
}

static bool is_empty_column(const struct sheet *sheet, size_t column)
{
	for (size_t i = 0; i < sheet->nr_rows; i++)
		if (*sheet->rows[i].cells[column])
			return false;
	return true;
}

static int read_header(struct reader *reader, struct error *err)
{
	const struct sheet_row *header = &reader->sheet.rows[0];

	for (size_t i = 0; i < header->nr; i++) {
		const char *name = header->cells[i], *complaint;

		/* pandas and R number their rows in a first column that has no name. */
		if ((!i && (!*name || !strcmp(name, "Unnamed: 0") || !strcmp(name, "#"))) ||
		    is_empty_column(&reader->sheet, i))
			continue;
		complaint = add_column(reader, name, &reader->columns[i]);
		if (complaint)
			return error_set(err, -EINVAL, "line %zu: column %zu, '%.80s', %s",
					 header->line, i + 1, name, complaint);
	}
	return 0;
}

/* Runs are paired by these strings, so "1.000", "1000,0" and "1000" have to agree. */
static char *param_value(const char *cell, char mark)
{
	const char *fraction = strchr(cell, '.');
	double value;

	if (!mark || numeral_parse(cell, mark, &value) || fabs(value) >= 1e15)
		return xstrdup(cell);
	/* "6.10" may be a version, "007" a name, and "0,1" a list of CPUs. */
	if (!cell[strspn(cell, "0123456789")] || (mark == '.' && numeral_mark(cell) == ',') ||
	    (mark == '.' && fraction && value != trunc(value) && !strchr(cell, ',')))
		return xstrdup(cell);
	return xasprintf("%.15g", value);
}

static int read_number(struct reader *reader, const struct sheet_row *row, size_t i,
		       struct run *run, struct error *err)
{
	const struct column *column = &reader->columns[i];
	const char *complaint = NULL;
	double value;

	if (sheet_number(&reader->sheet, row, i, &value, err))
		return -EINVAL;
	if (fabs(value) > MAX_VALUE) {
		complaint = "is too large to be a measurement";
	} else if (column->role == ROLE_METRIC) {
		run->metrics[column->index] = value;
	} else if (column->role == ROLE_TIME) {
		run->time_s = value / reader->time_units_per_s;
		run->wall_s = run->time_s;
		if (!(value >= 1 / MAX_VALUE))
			complaint = "is not a time above zero; correct or delete the row";
	} else if (value < 0) {
		complaint = "is negative, and so no count of calls; name any other column param:NAME or metric:NAME";
	} else if (!isnan(value)) {
		reader->probed[reader->nr_probed++] = (uint32_t)column->index;
		if (value > 0)
			*array_push(run->totals.counts, run->totals.nr_counts) =
				(struct count){ (uint32_t)column->index, value };
	}
	return complaint ? sheet_complain(&reader->sheet, row, i, complaint, err) : 0;
}

static int read_cell(struct reader *reader, const struct sheet_row *row, size_t i,
		     struct run *run, struct error *err)
{
	const struct column *column = &reader->columns[i];
	const char *cell = row->cells[i];

	switch (column->role) {
	case ROLE_INDEX:
		return 0;
	case ROLE_BOOT:
		if (!*cell)
			return sheet_complain(&reader->sheet, row, i,
					      "names no boot; fill in every row, or delete the column",
					      err);
		run->boot = recording_add_boot(reader->rec, cell);
		return 0;
	case ROLE_PARAM:
		run->params[column->index] = param_value(cell, reader->sheet.decimal_mark);
		return 0;
	default:
		return read_number(reader, row, i, run, err);
	}
}

static int read_row(struct reader *reader, const struct sheet_row *row, struct error *err)
{
	struct recording *rec = reader->rec;
	struct run empty = run_init(PHASE_MODEL), *run = recording_add_run(rec, &empty);

	if (rec->param_names.nr)
		run->params = xcalloc(rec->param_names.nr, sizeof(*run->params));
	if (rec->metric_names.nr)
		run->metrics = xcalloc(rec->metric_names.nr, sizeof(*run->metrics));
	reader->nr_probed = 0;
	for (size_t i = 0; i < reader->sheet.rows[0].nr; i++)
		if (read_cell(reader, row, i, run, err))
			return -EINVAL;
	run->probe_set = recording_add_probe_set(rec, reader->probed, reader->nr_probed);
	return 0;
}

static int read_sheet(struct reader *reader, struct error *err)
{
	const struct sheet *sheet = &reader->sheet;
	int ret = read_header(reader, err);

	if (ret)
		return ret;
	if (sheet->nr_rows == 1)
		return error_set(err, -EINVAL, "line %zu: the header has no runs below it",
				 sheet->rows[0].line);
	if (!reader->has_boot)
		recording_add_boot(reader->rec, "unknown");
	reader->rec->same_inputs = reader->rec->param_names.nr > 0;
	for (size_t i = 1; !ret && i < sheet->nr_rows; i++)
		ret = read_row(reader, &sheet->rows[i], err);
	return ret;
}

int runs_csv_read(struct recording *rec, const char *text, struct error *err)
{
	struct reader reader = { .rec = rec };
	int ret = sheet_parse(&reader.sheet, text, is_time, err);

	if (ret)
		return ret;
	reader.columns = xcalloc(reader.sheet.rows[0].nr, sizeof(*reader.columns));
	reader.probed = xcalloc(reader.sheet.rows[0].nr, sizeof(*reader.probed));
	ret = read_sheet(&reader, err);
	free(reader.probed);
	free(reader.columns);
	sheet_clear(&reader.sheet);
	return ret;
}
