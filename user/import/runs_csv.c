// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/runs_csv.h"
#include "recording/api.h"
#include "util/api.h"

enum role {
	ROLE_NONE,
	/* A file has at most one column of each of these. */
	ROLE_TIME,
	ROLE_BOOT,
	ROLE_SAME_INPUTS,
	ROLE_TIMED_BY,
	ROLE_PHASE,
	ROLE_CPU_S,
	ROLE_STEAL_S,
	ROLE_PROBE_S,
	ROLE_PROBE_NS,
	NR_SINGLE_ROLES,
	ROLE_PARAM,
	ROLE_METRIC,
	ROLE_FUNCTION,
};

struct column {
	enum role role;
	size_t index;		/* in param_names, metric_names or functions */
};

struct reader {
	struct recording *rec;
	const struct sheet *sheet;
	struct column *columns;
	double time_units_per_s;
	bool has[NR_SINGLE_ROLES];
	uint32_t *probed;	/* by the row being read */
	size_t nr_probed;
};

bool runs_csv_is_key(const char *cell)
{
	return sheet_time_unit(cell, "time") > 0;
}

bool runs_csv_recognise(const struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->rows[0].nr; i++)
		if (runs_csv_is_key(sheet->rows[0].cells[i]))
			return true;
	return false;
}

/* Leaves @name at what follows the prefix, if it has one. */
static enum role classify(const char **name)
{
	static const struct {
		const char *prefix;
		const char *name;	/* NULL for any */
		enum role role;
	} prefixed[] = {
		{ "param", RUNS_CSV_SAME_INPUTS, ROLE_SAME_INPUTS },
		{ "param", RUNS_CSV_TIMED_BY, ROLE_TIMED_BY },
		{ "param", NULL, ROLE_PARAM },
		{ "metric", NULL, ROLE_METRIC },
		{ "calls", NULL, ROLE_FUNCTION },
		{ "run", "phase", ROLE_PHASE },
		{ "run", "cpu_s", ROLE_CPU_S },
		{ "run", "steal_s", ROLE_STEAL_S },
		{ "run", "probe_s", ROLE_PROBE_S },
		{ "run", "probe_ns", ROLE_PROBE_NS },
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixed); i++) {
		const char *rest = sheet_after_prefix(*name, prefixed[i].prefix);

		if (rest && (!prefixed[i].name || !strcasecmp(rest, prefixed[i].name))) {
			*name = rest;
			return prefixed[i].role;
		}
	}
	if (runs_csv_is_key(*name))
		return ROLE_TIME;
	return strcasecmp(*name, "boot") ? ROLE_FUNCTION : ROLE_BOOT;
}

bool runs_csv_is_certain(const struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->rows[0].nr; i++)
		if (sheet_after_prefix(sheet->rows[0].cells[i], "param"))
			return true;
	return sheet_find(sheet, "boot") > 0;
}

bool runs_csv_is_reserved(const char *name)
{
	const char *rest = name;

	/* With these the file could pass for another kind. */
	return classify(&rest) != ROLE_FUNCTION || rest != name || !strcasecmp(name, "function") ||
	       !strcasecmp(name, "calls");
}

/* These return what is wrong with the column, or NULL. */
static const char *check_named(const struct strlist *names, const char *name)
{
	if (!*name)
		return "needs a name after the colon";
	if (strlist_find(names, name) >= 0)
		return "is there twice; rename or delete one";
	if (names->nr == MAX_NAMED_COLUMNS)
		return "is over the limit of " LIMIT_TEXT(MAX_NAMED_COLUMNS) " of its kind";
	return NULL;
}

static const char *add_metric(struct recording *rec, const char *spelling, struct column *column)
{
	struct metric metric;
	char *name = metric_parse(spelling, &metric);
	const char *complaint = check_named(&rec->metric_names, name);

	if (!complaint)
		column->index = metric_add(rec, name, &metric);
	free(name);
	return complaint;
}

static const char *add_column(struct reader *reader, const char *name, struct column *column)
{
	struct recording *rec = reader->rec;
	const char *complaint;

	column->role = classify(&name);
	switch (column->role) {
	case ROLE_PARAM:
		complaint = check_named(&rec->param_names, name);
		column->index = strlist_add(&rec->param_names, name);
		return complaint;
	case ROLE_METRIC:
		return add_metric(rec, name, column);
	case ROLE_FUNCTION:
		if (!*name)
			return "has no name; name or delete it";
		if (recording_find_function(rec, name) >= 0)
			return "is there twice; add the two up, or name the second NAME#2";
		column->index = recording_add_function(rec, name);
		return NULL;
	case ROLE_TIME:
		if (reader->has[ROLE_TIME])
			return "is a second time; delete it, or name it metric:NAME";
		reader->time_units_per_s = sheet_time_unit(name, "time");
		break;
	default:
		if (reader->has[column->role])
			return "is there twice; rename or delete one";
	}
	reader->has[column->role] = true;
	return NULL;
}

static bool numbers_runs(const struct sheet *sheet, size_t column)
{
	if (!sheet_is_repeat_number(sheet->rows[0].cells[column]))
		return false;
	/* A function may have such a name, but its calls do not count up, or start again. */
	for (size_t i = 1, last = 0; i < sheet->nr_rows; i++) {
		char *end;
		size_t number = strtoul(sheet->rows[i].cells[column], &end, 10);

		if (*end || (number > 1 && number != last + 1) || (i == 2 && number != last + 1))
			return false;
		last = number;
	}
	return sheet->nr_rows > 2;
}

/* Whether a column that would be a function's is something else, and is left out. */
static bool pass_over(const struct reader *reader, size_t column)
{
	const struct sheet *sheet = reader->sheet;
	const char *heading = sheet->rows[0].cells[column];

	if (!*heading || runs_csv_is_reserved(heading))
		return false;
	if (!sheet_is_text(sheet, column))
		return numbers_runs(sheet, column);
	sheet_note_text(sheet, column, &reader->rec->notes);
	return true;
}

static int read_header(struct reader *reader, struct error *err)
{
	const struct sheet *sheet = reader->sheet;

	for (size_t i = 0; i < sheet->rows[0].nr; i++) {
		const char *name = sheet_text(sheet->rows[0].cells[i]), *complaint;

		if (sheet_is_row_numbers(sheet, i) || sheet_is_empty(sheet, i) || pass_over(reader, i))
			continue;
		complaint = add_column(reader, name, &reader->columns[i]);
		if (complaint)
			return sheet_complain_header(sheet, i, complaint, err);
	}
	return 0;
}

/* Runs are paired by these strings, so "1.000", "1000,0" and "1000" have to agree. */
static char *param_value(const char *cell, char mark)
{
	const char *fraction = strchr(cell, '.');
	double value;

	if (!mark || numeral_parse(cell, mark, &value) || fabs(value) >= 1e15)
		return xstrdup(sheet_text(cell));
	/* "6.10" may be a version, "007" a name, and "0,1" a list of CPUs. */
	if (!cell[strspn(cell, "0123456789")] || (mark == '.' && numeral_mark(cell) == ',') ||
	    (mark == '.' && fraction && value != trunc(value) && !strchr(cell, ',')))
		return xstrdup(cell);
	return xasprintf("%.15g", value);
}

static double *figure_of(struct run *run, enum role role)
{
	if (role == ROLE_CPU_S)
		return &run->cpu_s;
	if (role == ROLE_STEAL_S)
		return &run->steal_s;
	return role == ROLE_PROBE_S ? &run->probe_s : &run->probe_ns;
}

/* These return what is wrong with the cell, or NULL. */
static const char *take_number(struct reader *reader, const struct column *column, double value,
			       struct run *run)
{
	if (column->role == ROLE_METRIC) {
		run->metrics[column->index] = value;
	} else if (column->role == ROLE_TIME) {
		run->time_s = value / reader->time_units_per_s;
		if (!(value >= 1 / MAX_VALUE))
			return "is not a time above zero; correct or delete the row";
	} else if (column->role != ROLE_FUNCTION) {
		*figure_of(run, column->role) = value;
		if (value < 0)
			return "is a negative time; correct or delete the row";
	} else if (value < 0) {
		return "is negative, and so no count of calls; name any other column param:NAME or metric:NAME";
	} else if (!isnan(value)) {
		reader->probed[reader->nr_probed++] = (uint32_t)column->index;
		if (value > 0)
			*array_push(run->totals.counts, run->totals.nr_counts) =
				(struct count){ (uint32_t)column->index, value };
	}
	return NULL;
}

static const char *take_boot(struct recording *rec, const char *cell, struct run *run)
{
	if (!*cell)
		return "names no boot; fill in every row, or delete the column";
	if (run > rec->runs && !strcmp(cell, rec->boots[run[-1].boot].id))
		run->boot = run[-1].boot;
	else
		run->boot = recording_add_boot(rec, cell);
	return run->boot < MAX_BOOTS ? NULL : "is over the limit of " LIMIT_TEXT(MAX_BOOTS) " boots";
}

static const char *take_phase(const char *cell, struct run *run)
{
	for (enum phase phase = 0; phase < NR_PHASES; phase++) {
		if (!strcasecmp(cell, phase_name(phase))) {
			run->phase = phase;
			return NULL;
		}
	}
	return "is none of " PHASE_NAMES;
}

static const char *take_same_inputs(struct recording *rec, const char *cell)
{
	if (!strcasecmp(cell, "no"))
		rec->same_inputs = false;
	else if (strcasecmp(cell, "yes") != 0)
		return "is neither yes nor no";
	return NULL;
}

static const char *take_target(struct recording *rec, const char *cell)
{
	if (rec->nr_runs == 1 && !strcasecmp(cell, target_name(TARGET_CPU)))
		rec->target = TARGET_CPU;
	if (strcasecmp(cell, target_name(rec->target)) != 0)
		return "has to be wall in every row, or cpu in every row";
	return NULL;
}

static int read_cell(struct reader *reader, const struct sheet_row *row, size_t i,
		     struct run *run, struct error *err)
{
	const struct column *column = &reader->columns[i];
	const char *cell = row->cells[i], *complaint = NULL;
	double value;

	switch (column->role) {
	case ROLE_NONE:
		break;
	case ROLE_BOOT:
		complaint = take_boot(reader->rec, sheet_text(cell), run);
		break;
	case ROLE_PHASE:
		complaint = take_phase(cell, run);
		break;
	case ROLE_SAME_INPUTS:
		complaint = take_same_inputs(reader->rec, cell);
		break;
	case ROLE_TIMED_BY:
		complaint = take_target(reader->rec, cell);
		break;
	case ROLE_PARAM:
		run->params[column->index] = param_value(cell, reader->sheet->decimal_mark);
		break;
	default:
		if (sheet_number(reader->sheet, row, i, &value, err))
			return -EINVAL;
		complaint = take_number(reader, column, value, run);
	}
	return complaint ? sheet_complain(reader->sheet, row, i, complaint, err) : 0;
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
	for (size_t i = 0; i < reader->sheet->rows[0].nr; i++)
		if (read_cell(reader, row, i, run, err))
			return -EINVAL;
	if (rec->target == TARGET_WALL)
		run->wall_s = run->time_s;
	if (run->phase != PHASE_BARE || reader->nr_probed)
		run->probe_set = recording_add_probe_set(rec, reader->probed, reader->nr_probed);
	if (rec->nr_probe_sets > MAX_PROBE_SETS)
		return error_set(err, -EFBIG,
				 "line %zu: the rows have more than %d patterns of empty cells; write 0 where a function made no call",
				 row->line, MAX_PROBE_SETS);
	return 0;
}

static int read_sheet(struct reader *reader, struct error *err)
{
	const struct sheet *sheet = reader->sheet;
	int ret = read_header(reader, err);

	if (ret)
		return ret;
	if (sheet->nr_rows == 1)
		return error_set(err, -EINVAL, "line %zu: the header has no runs below it",
				 sheet->rows[0].line);
	if (sheet->nr_rows > MAX_RUNS + 1)
		return error_set(err, -EFBIG, "line %zu: more than %d runs; split the file",
				 sheet->rows[MAX_RUNS + 1].line, MAX_RUNS);
	if (!reader->has[ROLE_BOOT])
		recording_add_boot(reader->rec, UNKNOWN_BOOT);
	reader->rec->same_inputs = reader->rec->param_names.nr || reader->has[ROLE_SAME_INPUTS];
	for (size_t i = 1; !ret && i < sheet->nr_rows; i++)
		ret = read_row(reader, &sheet->rows[i], err);
	return ret;
}

int runs_csv_read(struct recording *rec, const struct sheet *sheet, struct error *err)
{
	struct reader reader = { .rec = rec, .sheet = sheet };
	int ret;

	reader.columns = xcalloc(sheet->rows[0].nr, sizeof(*reader.columns));
	reader.probed = xcalloc(sheet->rows[0].nr, sizeof(*reader.probed));
	ret = read_sheet(&reader, err);
	free(reader.probed);
	free(reader.columns);
	return ret;
}
