// SPDX-License-Identifier: GPL-2.0
/* The Series CSV: a row for each result, or for each benchmark of each result. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/parse.h"
#include "import/series_columns.h"
#include "recording/api.h"
#include "util/api.h"

/* Where the values of one column go, in rows of one benchmark and unit. */
struct target_metric {
	size_t index;
	double factor;
};

struct reader {
	struct series *series;
	const struct sheet *sheet;
	struct series_columns columns;
	size_t first_row;		/* of the series */
	struct names groups;		/* "BENCHMARK\nUNIT" */
	struct target_metric *targets;	/* by group, and then by column of values */
	size_t nr_targets;
	struct names results;		/* "LABEL\nREPEAT", by row of the series */
	struct names repeats;		/* "LABEL\nBENCHMARK\nUNIT" */
	size_t *counts;			/* of the rows so far, for each of those */
};

static const char *spelling_of(const struct sheet *sheet, size_t column)
{
	const char *heading = sheet_text(sheet->rows[0].cells[column]);

	return sheet_after_prefix(heading, "metric") ?: heading;
}

static int check_headings(const struct reader *reader, struct error *err)
{
	const struct sheet *sheet = reader->sheet;
	struct names names = {};
	int ret = 0;

	for (size_t column = 0; !ret && column < sheet->rows[0].nr; column++) {
		size_t before = names.list.nr;
		struct metric traits;
		char *name;

		if (reader->columns.roles[column] != SERIES_VALUES)
			continue;
		name = metric_parse(spelling_of(sheet, column), &traits);
		if (!*name || names_add(&names, name) < before)
			ret = sheet_complain_header(sheet, column, "needs a name of its own", err);
		free(name);
	}
	names_clear(&names);
	return ret;
}

static int check_size(size_t rows, size_t metrics, struct error *err)
{
	if (rows > MAX_RUNS || metrics > MAX_NAMED_COLUMNS || rows * metrics > MAX_SERIES_VALUES)
		return error_set(err, -EFBIG,
				 "more than %d rows, %d metrics or %d values; split the file",
				 MAX_RUNS, MAX_NAMED_COLUMNS, MAX_SERIES_VALUES);
	return 0;
}

/* A benchmark is often named by its command. For free(). */
static char *without_secrets(const char *cell)
{
	return strpbrk(cell, " =@") ? secret_hide_text(cell) : xstrdup(cell);
}

/* The cells of the keys, joined. For free(). */
static char *benchmark_of(const struct reader *reader, const struct sheet_row *row)
{
	struct strlist keys = {};
	char *joined;

	for (size_t i = 0; keys.nr < reader->columns.nr_keys; i++) {
		const char *cell = sheet_text(row->cells[i]);

		if (reader->columns.roles[i] != SERIES_KEY)
			continue;
		if (cell[strspn(cell, "0123456789")])
			*array_push(keys.items, keys.nr) = without_secrets(cell);
		else
			strlist_addf(&keys, "%s=%s", reader->sheet->rows[0].cells[i], cell);
	}
	joined = strlist_join(&keys, ".");
	strlist_clear(&keys);
	return joined;
}

static void add_target(struct reader *reader, size_t column, const char *benchmark, const char *unit)
{
	char *heading = without_secrets(spelling_of(reader->sheet, column));
	bool generic = !strcasecmp(heading, "value") || !strcasecmp(heading, "result");
	struct target_metric *target = array_push(reader->targets, reader->nr_targets);
	char *name, *spelling, *full;
	struct metric traits;

	if (generic && *benchmark)
		full = xasprintf("%s[]", benchmark);
	else
		full = xasprintf("%s%s%s", benchmark, *benchmark ? "." : "", heading);
	name = metric_parse(full, &traits);
	/* Among several columns of values, one such as "time" has a unit of its own. */
	if (*unit && !*traits.unit && !strchr(heading, '[') &&
	    (generic || reader->columns.nr_values == 1 || !direction_of(heading, ""))) {
		traits = (struct metric){};
		snprintf(traits.unit, sizeof(traits.unit), "%s", unit);
		for (char *at = traits.unit; (at = strpbrk(at, " ,[]"));)
			*at = '_';
		spelling = metric_spelling(name, &traits);
		free(metric_parse(spelling, &traits));
		free(spelling);
	}
	target->index = series_add_measure(reader->series, name, &traits, &target->factor);
	free(name);
	free(full);
	free(heading);
}

/* The row of the series for a benchmark's next result under @label. */
static size_t place_row(struct reader *reader, const char *label, const char *group)
{
	size_t row, before = reader->repeats.list.nr;
	char *key;

	if (!reader->columns.nr_keys && (reader->columns.unit < 0 || reader->columns.labels < 0))
		return series_add_row(reader->series, label);
	key = xasprintf("%s\n%s", label, group);
	row = names_add(&reader->repeats, key);
	free(key);
	if (row == before)
		*array_push(reader->counts, before) = 0;
	key = xasprintf("%s\n%zu", label, reader->counts[row]++);
	row = reader->first_row + names_add(&reader->results, key);
	free(key);
	return row < reader->series->labels.nr ? row : series_add_row(reader->series, label);
}

static int read_row(struct reader *reader, const struct sheet_row *row, struct error *err)
{
	const struct series_columns *c = &reader->columns;
	const char *unit = c->unit < 0 ? "" : sheet_text(row->cells[c->unit]);
	char *benchmark = benchmark_of(reader, row), *group = xasprintf("%s\n%s", benchmark, unit);
	size_t target = names_add(&reader->groups, group) * c->nr_values, at;
	char *label = without_secrets(c->labels < 0 ? "" : sheet_text(row->cells[c->labels]));
	struct series *series = reader->series;
	int ret = 0;

	at = place_row(reader, label, group);
	free(label);
	for (size_t column = 0; !ret && column < reader->sheet->rows[0].nr; column++) {
		double value;

		if (c->roles[column] != SERIES_VALUES)
			continue;
		if (target == reader->nr_targets)
			add_target(reader, column, benchmark, unit);
		ret = check_size(series->labels.nr, series->nr_metrics, err) ?:
		      sheet_number(reader->sheet, row, column, &value, err);
		if (!ret && !isnan(value))
			series->metrics[reader->targets[target].index].values[at] =
				value * reader->targets[target].factor;
		target++;
	}
	free(benchmark);
	free(group);
	return ret;
}

static int read_sheet(struct series *series, const struct sheet *sheet, struct error *err)
{
	struct reader reader = { .series = series, .sheet = sheet, .first_row = series->labels.nr };
	int ret;

	if (sheet->nr_rows == 1)
		return error_set(err, -EINVAL, "line %zu: the header has no results below it",
				 sheet->rows[0].line);
	if (check_size(sheet->nr_rows - 1, sheet->rows[0].nr - 1, err))
		return -EFBIG;
	series_columns_init(&reader.columns, sheet, &series->notes);
	ret = check_headings(&reader, err);
	for (size_t i = 0; !ret && i + 1 < sheet->nr_rows; i++)
		ret = read_row(&reader, &sheet->rows[1 + reader.columns.order[i]], err);
	series_columns_clear(&reader.columns);
	names_clear(&reader.groups);
	names_clear(&reader.results);
	names_clear(&reader.repeats);
	free(reader.targets);
	free(reader.counts);
	return ret;
}

int series_csv_read(struct series *series, const char *text, struct error *err)
{
	struct sheet sheet;
	int ret = parse_check_length(text, err) ?: sheet_parse(&sheet, text, NULL, err);

	if (ret)
		return ret;
	ret = read_sheet(series, &sheet, err);
	strlist_extend(&series->notes, &sheet.notes);
	sheet_clear(&sheet);
	return ret;
}
