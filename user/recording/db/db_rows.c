// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/bounds.h"
#include "recording/db/db_rows.h"
#include "recording/db/db_sched.h"
#include "recording/db/schema.h"
#include "util/alloc.h"

/* Of parameters, of metrics and of events, which are searched one by one. */
#define MAX_NAMES 4096
/* A pointer, and the smallest block of the heap. */
#define PARAM_BYTES 40
/* Leaves room to add up the ledgers of any number of runs. */
#define MAX_LEDGER (1LL << 52)

/* Blame the column that was last taken, unless @ok. Returns whether all is well so far. */
static bool require(struct db_row *row, bool ok)
{
	if (!ok && !row->bad_column)
		row->bad_column = sqlite3_column_name(row->stmt, row->column - 1);
	return !row->bad_column;
}

static bool use_room(int64_t *room, size_t amount)
{
	*room -= (int64_t)amount;
	return *room >= 0;
}

static bool skip_null(struct db_row *row)
{
	bool null = sqlite3_column_type(row->stmt, row->column) == SQLITE_NULL;

	row->column += null;
	return null;
}

static int64_t take_int(struct db_row *row, int64_t min, int64_t max)
{
	bool whole = sqlite3_column_type(row->stmt, row->column) == SQLITE_INTEGER;
	int64_t value = sqlite3_column_int64(row->stmt, row->column++);

	return require(row, whole && value >= min && value <= max) ? value : min;
}

static size_t take_index(struct db_row *row, size_t nr)
{
	return (size_t)take_int(row, 0, (int64_t)nr - 1);
}

/* Rows that stand for the elements of an array are numbered without gaps. */
static void take_next(struct db_row *row, size_t nr)
{
	take_int(row, (int64_t)nr, (int64_t)nr);
}

static double take_real(struct db_row *row)
{
	int type = sqlite3_column_type(row->stmt, row->column);
	double value = sqlite3_column_double(row->stmt, row->column++);

	if (type == SQLITE_NULL)
		return NAN;
	require(row, type == SQLITE_INTEGER || type == SQLITE_FLOAT);
	return isfinite(value) ? value : NAN;
}

static double take_amount(struct db_row *row)
{
	double value = take_real(row);

	require(row, value >= 0);
	return value;
}

static const char *take_text(struct db_row *row)
{
	const char *s = (const char *)sqlite3_column_text(row->stmt, row->column++);

	require(row, s);
	return s ?: "";
}

static size_t take_name(struct db_row *row, const struct strlist *names)
{
	int index = strlist_find(names, take_text(row));

	return require(row, index >= 0) ? (size_t)index : 0;
}

static bool require_known(struct db_row *row, bool known)
{
	row->unknown_word = !known && !row->bad_column;
	return require(row, known);
}

static void read_meta(struct db_row *row)
{
	const char *key = take_text(row);
	struct recording *rec = row->rec;

	if (!strcmp(key, "target")) {
		const char *value = take_text(row);

		if (!strcmp(value, schema_target_name(TARGET_CPU)))
			rec->target = TARGET_CPU;
		require_known(row, !strcmp(value, schema_target_name(rec->target)));
	} else if (!strcmp(key, "same_inputs")) {
		rec->same_inputs = !strcmp(take_text(row), "yes");
	} else if (!strcmp(key, "all_functions")) {
		rec->all_functions = !strcmp(take_text(row), "yes");
	}
}

static void read_pair(struct db_row *row, struct facts *facts)
{
	const char *key = take_text(row);

	facts_set(facts, key, take_text(row));
}

static void read_option(struct db_row *row)
{
	read_pair(row, &row->rec->recipe.options);
}

static void read_list(struct db_row *row)
{
	const char *name = take_text(row);

	for (size_t i = 0; i < SCHEMA_NR_LISTS; i++) {
		struct strlist *list = (void *)((char *)row->rec + schema_lists[i].offset);

		if (!strcmp(name, schema_lists[i].name)) {
			take_next(row, list->nr);
			require(row, list->nr < MAX_NAMES || !strstr(name, "_names"));
			strlist_add(list, take_text(row));
		}
	}
}

static void read_function(struct db_row *row)
{
	size_t id = row->rec->nr_functions;
	struct function *function;

	take_next(row, id);
	if (!require(row, recording_add_function(row->rec, take_text(row)) == id))
		return;
	function = &row->rec->functions[id];
	function->module = skip_null(row) ? NULL : xstrdup(take_text(row));
	function->offset = skip_null(row) ? -1 : take_int(row, 0, INT64_MAX);
	function->size = skip_null(row) ? -1 : take_int(row, 0, INT64_MAX);
	function->flags = (unsigned int)take_int(row, 0, UINT_MAX);
}

static void read_boot(struct db_row *row)
{
	size_t id = row->rec->nr_boots;

	take_next(row, id);
	require(row, id < MAX_BOOTS);
	require(row, recording_add_boot(row->rec, take_text(row)) == id);
}

static void read_fact(struct db_row *row)
{
	size_t boot = take_index(row, row->rec->nr_boots);

	if (!row->bad_column)
		read_pair(row, &row->rec->boots[boot].facts);
}

static void read_probe_set(struct db_row *row)
{
	struct recording *rec = row->rec;

	take_next(row, rec->nr_probe_sets);
	array_push(rec->probe_sets, rec->nr_probe_sets)->functions = xcalloc(1, sizeof(uint32_t));
}

static void read_probe_range(struct db_row *row)
{
	size_t id = take_index(row, row->rec->nr_probe_sets);
	int64_t top = (int64_t)row->rec->nr_functions - 1, first, last;
	struct probe_set *set;

	if (row->bad_column)
		return;
	set = &row->rec->probe_sets[id];
	first = take_int(row, set->nr ? set->functions[set->nr - 1] + 1 : 0, top);
	last = take_int(row, first, top);
	if (!row->bad_column &&
	    use_room(&row->room->implied, (size_t)(last - first + 1) * sizeof(*set->functions)))
		while (first <= last)
			*array_push(set->functions, set->nr) = (uint32_t)first++;
}

static enum phase take_phase(struct db_row *row)
{
	const char *name = take_text(row);
	enum phase phase = 0;

	while (phase < NR_PHASES && strcmp(name, phase_name(phase)) != 0)
		phase++;
	return require_known(row, phase < NR_PHASES) ? phase : PHASE_BARE;
}

static void read_run(struct db_row *row)
{
	struct recording *rec = row->rec;
	size_t nr_params = rec->param_names.nr, nr_metrics = rec->metric_names.nr;
	struct run run;

	take_next(row, rec->nr_runs);
	use_room(&row->room->implied, nr_params * PARAM_BYTES + nr_metrics * sizeof(double));
	run = run_init(take_phase(row));
	run.boot = take_index(row, rec->nr_boots);
	run.probe_set = skip_null(row) ? -1 : (int)take_index(row, rec->nr_probe_sets);
	if (!row->bad_column && run.probe_set >= 0)
		use_room(&row->room->cells, rec->probe_sets[run.probe_set].nr);
	run.time_s = take_real(row);
	run.wall_s = take_real(row);
	run.cpu_s = take_real(row);
	run.probe_s = take_real(row);
	run.probe_ns = take_real(row);
	run.sampled = take_int(row, 0, 1);
	run.params = nr_params ? xcalloc(nr_params, sizeof(*run.params)) : NULL;
	for (size_t i = 0; i < nr_params; i++)
		run.params[i] = xstrdup("");
	run.metrics = nr_metrics ? xcalloc(nr_metrics, sizeof(*run.metrics)) : NULL;
	for (size_t i = 0; i < nr_metrics; i++)
		run.metrics[i] = NAN;
	recording_add_run(rec, &run);
}

/* NULL if the row is bad. */
static struct run *take_run(struct db_row *row)
{
	size_t id = take_index(row, row->rec->nr_runs);

	return row->bad_column ? NULL : &row->rec->runs[id];
}

static void read_param(struct db_row *row)
{
	struct run *run = take_run(row);
	size_t i = take_name(row, &row->rec->param_names);

	if (!run || row->bad_column)
		return;
	free(run->params[i]);
	run->params[i] = xstrdup(take_text(row));
}

static void read_metric(struct db_row *row)
{
	struct run *run = take_run(row);
	size_t i = take_name(row, &row->rec->metric_names);

	if (run && !row->bad_column)
		run->metrics[i] = take_real(row);
}

static void read_event(struct db_row *row)
{
	struct run *run = take_run(row);

	if (!run)
		return;
	take_next(row, run->nr_events);
	if (require(row, run->nr_events < MAX_RUN_EVENTS))
		run->events[run->nr_events++] = take_name(row, &row->rec->event_names);
}

static void read_ledger(struct db_row *row)
{
	struct run *run = take_run(row);
	struct totals *totals;
	int cpu;

	if (!run)
		return;
	cpu = (int)take_int(row, run->nr_per_cpu ? run->per_cpu[run->nr_per_cpu - 1].cpu + 1 : -1,
			    USHRT_MAX);
	totals = cpu < 0 ? &run->totals : array_push(run->per_cpu, run->nr_per_cpu);
	totals->cpu = cpu;
	totals->ledger.entries = take_int(row, -MAX_LEDGER, MAX_LEDGER);
	totals->ledger.exits = take_int(row, -MAX_LEDGER, MAX_LEDGER);
	totals->ledger.in_flight = take_int(row, -MAX_LEDGER, MAX_LEDGER);
}

static int compare_cpu(const void *cpu, const void *totals)
{
	return *(const int *)cpu - ((const struct totals *)totals)->cpu;
}

/* Takes the run and the CPU. NULL if the row is bad. */
static struct totals *take_totals(struct db_row *row)
{
	struct run *run = take_run(row);
	int cpu = (int)take_int(row, -1, USHRT_MAX);
	struct totals *totals = NULL;

	if (run && cpu < 0)
		totals = &run->totals;
	else if (run && run->nr_per_cpu)
		totals = bsearch(&cpu, run->per_cpu, run->nr_per_cpu, sizeof(*totals), compare_cpu);
	return require(row, totals) ? totals : NULL;
}

/* Lookups rely on the order, which a damaged index would not keep. */
static uint32_t take_function(struct db_row *row, int64_t min)
{
	return (uint32_t)take_int(row, min, (int64_t)row->rec->nr_functions - 1);
}

static void read_loss(struct db_row *row)
{
	struct totals *totals = take_totals(row);
	const char *name = take_text(row);
	enum loss loss = 0;

	while (loss < NR_LOSSES && strcmp(name, loss_name(loss)) != 0)
		loss++;
	if (require_known(row, loss < NR_LOSSES) && totals)
		totals->ledger.lost[loss] = take_int(row, -MAX_LEDGER, MAX_LEDGER);
}

static void read_count(struct db_row *row)
{
	struct totals *totals = take_totals(row);
	struct count *count;

	if (!totals)
		return;
	count = array_push(totals->counts, totals->nr_counts);
	count->function = take_function(row, totals->nr_counts > 1 ? count[-1].function + 1 : 0);
	count->calls = take_amount(row);
}

static void read_sample(struct db_row *row)
{
	struct totals *totals = take_totals(row);
	struct sample *sample;
	const void *blob;
	size_t size;

	if (!totals)
		return;
	sample = array_push(totals->samples, totals->nr_samples);
	sample->function = take_function(row, totals->nr_samples > 1 ? sample[-1].function + 1 : 0);
	sample->samples = (uint64_t)take_int(row, 0, MAX_LEDGER);
	sample->weight = take_amount(row);
	sample->weight_sq = take_amount(row);
	blob = sqlite3_column_blob(row->stmt, row->column);
	size = (size_t)sqlite3_column_bytes(row->stmt, row->column++);
	require(row, schema_unpack_buckets(sample, blob, size));
	for (size_t q = 0; q < NR_QUANTITIES; q++) {
		sample->inclusive[q].sum = take_real(row);
		sample->inclusive[q].sum_sq = take_real(row);
		sample->self[q].sum = take_real(row);
		sample->self[q].sum_sq = take_real(row);
	}
}

static void read_edge(struct db_row *row)
{
	struct totals *totals = take_totals(row);
	struct edge *edge, *last;

	if (!totals)
		return;
	edge = array_push(totals->edges, totals->nr_edges);
	last = totals->nr_edges > 1 ? edge - 1 : NULL;
	edge->caller = take_function(row, last ? last->caller : 0);
	edge->callee = take_function(row, last && last->caller == edge->caller ?
					  last->callee + 1 : 0);
	edge->calls = take_real(row);
	edge->cpu_ns = take_real(row);
	edge->sleep_ns = take_real(row);
	edge->wait_ns = take_real(row);
}

static void read_failure(struct db_row *row)
{
	size_t boot;

	take_next(row, row->rec->nr_failures);
	boot = take_index(row, row->rec->nr_boots);
	recording_add_failure(row->rec, boot, take_text(row));
}

static const struct db_table failures = { "failures", "id, boot, reason", "1", read_failure };

static const struct db_table tables[] = {
	{ "meta", "key, value", "1", read_meta },
	{ "options", "key, value", "1", read_option },
	{ "lists", "list, position, value", "1, 2", read_list },
	{ "functions", "id, name, module, offset, size, flags", "1", read_function },
	{ "boots", "id, name", "1", read_boot },
	{ "facts", "boot, key, value", "1, 2", read_fact },
	{ "probe_sets", "id", "1", read_probe_set },
	{ "probe_ranges", "probe_set, first, last", "1, 2", read_probe_range },
	{ "runs", "id, phase, boot, probe_set, time_s, wall_s, cpu_s, probe_s, probe_ns, sampled",
	  "1", read_run },
	{ "run_params", "run, name, value", "1, 2", read_param },
	{ "run_metrics", "run, name, value", "1, 2", read_metric },
	{ "run_events", "run, slot, name", "1, 2", read_event },
	{ "ledgers", "run, cpu, entries, exits, in_flight", "1, 2", read_ledger },
	{ "losses", "run, cpu, reason, lost", "1, 2, 3", read_loss },
	{ "counts", "run, cpu, function, calls", "1, 2, 3", read_count },
	{ "samples", "run, cpu, function, samples, weight, weight_sq, histogram, " SCHEMA_MOMENTS,
	  "1, 2, 3", read_sample },
	{ "edges", "run, cpu, caller, callee, calls, cpu_ns, sleep_ns, wait_ns", "1, 2, 3, 4",
	  read_edge },
};

size_t db_list_tables(sqlite3 *db, struct db_table **list)
{
	size_t nr = 0;

	*list = NULL;
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++)
		*array_push(*list, nr) = tables[i];
	if (schema_has_table(db, failures.name))
		*array_push(*list, nr) = failures;
	for (size_t i = 0; db_sched_tables[i].name && db_sched_present(db); i++)
		*array_push(*list, nr) = db_sched_tables[i];
	return nr;
}

char *db_table_query(const struct db_table *table)
{
	return xasprintf("SELECT %s FROM %s ORDER BY %s", table->columns, table->name, table->order);
}
