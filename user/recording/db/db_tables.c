// SPDX-License-Identifier: GPL-2.0
/*
 * SQLite spends one byte on NULL, 0 and 1, and stores a whole REAL as the
 * shortest integer that holds it. NUMERIC does the same, and prints no ".0".
 */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/api.h"
#include "recording/db/db_functions.h"
#include "recording/db/db_sched.h"
#include "recording/db/db_tables.h"
#include "util/api.h"

/* Of parameters, of metrics and of events, which are searched one by one. */
#define MAX_NAMES 4096
/* A pointer, and the smallest block of the heap. */
#define PARAM_BYTES 40
/* Leaves room to add up the ledgers of any number of runs. */
#define MAX_LEDGER (1LL << 52)

const struct db_list db_lists[] = {
	{ "command", offsetof(struct recording, recipe.command) },
	{ "params", offsetof(struct recording, recipe.params) },
	{ "filters", offsetof(struct recording, recipe.filters) },
	{ "events", offsetof(struct recording, recipe.events) },
	{ "origins", offsetof(struct recording, recipe.origins) },
	{ "param_names", offsetof(struct recording, param_names) },
	{ "metric_names", offsetof(struct recording, metric_names) },
	{ "metric_traits", offsetof(struct recording, metric_traits) },
	{ "event_names", offsetof(struct recording, event_names) },
	{ "notes", offsetof(struct recording, notes) },
	{ "run_labels", offsetof(struct recording, run_labels) },
	{}
};

static void amount_column(struct db_cursor *c, const char *column, double *value)
{
	db_real(c, column, value);
	db_require(c, *value >= 0);
}

/* Returns the index in @names of the name that was read. */
static size_t name_column(struct db_cursor *c, struct db_row *row, const struct strlist *names)
{
	int index = strlist_find(names, DB_TEXT(c, "name TEXT", row->name));

	return db_require(c, index >= 0) ? (size_t)index : 0;
}

static void meta(struct db_cursor *c, struct db_row *row)
{
	struct recording *rec = c->rec;

	DB_TEXT(c, "key TEXT", row->name);
	DB_OPTIONAL_TEXT(c, "value", row->text);
	if (!strcmp(row->name, "target") && db_require(c, row->text)) {
		if (!strcmp(row->text, target_name(TARGET_CPU)))
			rec->target = TARGET_CPU;
		db_require_known(c, !strcmp(row->text, target_name(rec->target)));
	} else if (!strcmp(row->name, "same_inputs") && db_require(c, row->text)) {
		rec->same_inputs = !strcmp(row->text, "yes");
	} else if (!strcmp(row->name, "all_functions") && db_require(c, row->text)) {
		rec->all_functions = !strcmp(row->text, "yes");
	}
}

static void pair_columns(struct db_cursor *c, struct db_row *row, struct facts *facts)
{
	DB_TEXT(c, "key TEXT", row->name);
	DB_TEXT(c, "value TEXT", row->text);
	if (db_reading(c))
		facts_set(facts, row->name, row->text);
}

static void options(struct db_cursor *c, struct db_row *row)
{
	pair_columns(c, row, &c->rec->recipe.options);
}

static void lists(struct db_cursor *c, struct db_row *row)
{
	const struct db_list *known = db_lists;
	struct strlist *list;

	DB_TEXT(c, "list TEXT", row->name);
	while (known->name && strcmp(known->name, row->name) != 0)
		known++;
	/* A later version may have more. */
	if (!known->name && c->mode == DB_READ)
		return;
	list = (void *)((char *)c->rec + (known->name ? known : db_lists)->offset);
	DB_NEXT(c, "position INTEGER", row->position, list->nr);
	db_require(c, list->nr < MAX_NAMES || !strstr(row->name, "_names"));
	DB_TEXT(c, "value TEXT", row->text);
	if (db_reading(c))
		strlist_add(list, row->text);
}

static void functions(struct db_cursor *c, struct db_row *row)
{
	struct function *function = &row->function;
	struct recording *rec = c->rec;

	/* One that is packed may have a row as well. */
	DB_INTEGER(c, "id INTEGER", row->id, 0, (int64_t)rec->nr_functions);
	DB_TEXT(c, "name TEXT", row->name);
	if (db_reading(c) && db_require(c, recording_add_function(rec, row->name) == row->id))
		function = &rec->functions[row->id];
	DB_OPTIONAL_TEXT(c, "module TEXT", row->text);
	if (db_reading(c)) {
		free(function->module);
		function->module = row->text ? xstrdup(row->text) : NULL;
	}
	DB_OPTIONAL(c, "offset INTEGER", function->offset, INT64_MAX);
	DB_OPTIONAL(c, "size INTEGER", function->size, INT64_MAX);
	DB_INTEGER(c, "flags INTEGER", function->flags, 0, UINT_MAX);
}

static void boots(struct db_cursor *c, struct db_row *row)
{
	DB_NEXT(c, "id INTEGER", row->id, c->rec->nr_boots);
	db_require(c, row->id < MAX_BOOTS);
	DB_TEXT(c, "name TEXT", row->name);
	if (db_reading(c))
		db_require(c, recording_add_boot(c->rec, row->name) == row->id);
}

static void facts(struct db_cursor *c, struct db_row *row)
{
	DB_INDEX(c, "boot INTEGER", row->id, c->rec->nr_boots);
	pair_columns(c, row, db_reading(c) ? &c->rec->boots[row->id].facts : NULL);
}

static void probe_sets(struct db_cursor *c, struct db_row *row)
{
	struct recording *rec = c->rec;

	DB_NEXT(c, "id INTEGER", row->id, rec->nr_probe_sets);
	if (db_reading(c))
		array_push(rec->probe_sets, rec->nr_probe_sets)->functions =
			xcalloc(1, sizeof(uint32_t));
}

/* Lookups rely on the order of functions, which a damaged index would not keep. */
static void function_column(struct db_cursor *c, const char *column, uint32_t *function,
			    int64_t least)
{
	DB_INTEGER(c, column, *function, least, (int64_t)c->rec->nr_functions - 1);
}

static void probe_ranges(struct db_cursor *c, struct db_row *row)
{
	uint32_t *first = &row->range.first, *last = &row->range.last;
	struct probe_set *set;

	DB_INDEX(c, "probe_set INTEGER", row->id, c->rec->nr_probe_sets);
	set = db_reading(c) ? &c->rec->probe_sets[row->id] : NULL;
	function_column(c, "first INTEGER", first, set && set->nr ? set->functions[set->nr - 1] + 1 : 0);
	function_column(c, "last INTEGER", last, *first);
	if (set && db_reading(c) &&
	    db_use_room(&c->room->implied, (*last - *first + 1) * sizeof(*last)))
		while (*first <= *last)
			*array_push(set->functions, set->nr) = (*first)++;
}

static void frames(struct db_cursor *c, struct db_row *row)
{
	struct frames *all = &c->rec->frames;
	struct call_frame *frame = &row->frame;

	DB_NEXT(c, "id INTEGER", row->id, all->nr);
	DB_OPTIONAL(c, "parent INTEGER", frame->parent, (int64_t)all->nr - 1);
	if (db_reading(c) && frame->parent >= 0)
		db_require(c, all->items[frame->parent].depth + 1 < MAX_FRAME_DEPTH);
	DB_TEXT(c, "name TEXT", frame->name);
	DB_INTEGER(c, "offset INTEGER", frame->offset, 0, UINT32_MAX);
	if (db_reading(c))
		db_require(c, frames_add(all, frame->parent, frame->name, frame->offset) == row->id);
}

/* Until their own rows are read, its parameters are empty and its metrics missing. */
static void add_run(struct db_cursor *c, struct run *run)
{
	struct recording *rec = c->rec;
	size_t nr_params = rec->param_names.nr, nr_metrics = rec->metric_names.nr;

	db_use_room(&c->room->implied, nr_params * PARAM_BYTES + nr_metrics * sizeof(double));
	if (run->probe_set >= 0)
		db_use_room(&c->room->cells, rec->probe_sets[run->probe_set].nr);
	run->params = nr_params ? xcalloc(nr_params, sizeof(*run->params)) : NULL;
	for (size_t i = 0; i < nr_params; i++)
		run->params[i] = xstrdup("");
	run->metrics = nr_metrics ? xcalloc(nr_metrics, sizeof(*run->metrics)) : NULL;
	for (size_t i = 0; i < nr_metrics; i++)
		run->metrics[i] = NAN;
	recording_add_run(rec, run);
}

static void runs(struct db_cursor *c, struct db_row *row)
{
	struct run *run = &row->run;
	enum phase phase = 0;

	DB_NEXT(c, "id INTEGER", row->id, c->rec->nr_runs);
	DB_TEXT(c, "phase TEXT", row->name);
	while (phase < NR_PHASES && strcmp(row->name, phase_name(phase)) != 0)
		phase++;
	if (db_require_known(c, phase < NR_PHASES))
		*run = run_init(phase);
	DB_INDEX(c, "boot INTEGER", run->boot, c->rec->nr_boots);
	DB_OPTIONAL(c, "probe_set INTEGER", run->probe_set, (int64_t)c->rec->nr_probe_sets - 1);
	db_real(c, "time_s REAL", &run->time_s);
	db_real(c, "wall_s REAL", &run->wall_s);
	db_real(c, "cpu_s REAL", &run->cpu_s);
	db_real(c, "probe_s REAL", &run->probe_s);
	db_real(c, "probe_ns REAL", &run->probe_ns);
	DB_INTEGER(c, "sampled INTEGER", run->sampled, 0, 1);
	if (db_reading(c))
		add_run(c, run);
}

/* Returns the run that the row is added to, or NULL. */
static struct run *run_column(struct db_cursor *c, struct db_row *row)
{
	DB_INDEX(c, "run INTEGER", row->id, c->rec->nr_runs);
	return db_reading(c) ? &c->rec->runs[row->id] : NULL;
}

static void run_params(struct db_cursor *c, struct db_row *row)
{
	struct run *run = run_column(c, row);
	size_t i = name_column(c, row, &c->rec->param_names);

	DB_TEXT(c, "value TEXT", row->text);
	if (run && db_reading(c)) {
		free(run->params[i]);
		run->params[i] = xstrdup(row->text);
	}
}

static void run_metrics(struct db_cursor *c, struct db_row *row)
{
	struct run *run = run_column(c, row);
	size_t i = name_column(c, row, &c->rec->metric_names);

	db_real(c, "value REAL", run && db_reading(c) ? &run->metrics[i] : &row->real);
}

static void run_events(struct db_cursor *c, struct db_row *row)
{
	struct run *run = run_column(c, row);
	size_t nr = run ? run->nr_events : 0, event;

	DB_NEXT(c, "slot INTEGER", row->position, nr);
	db_require(c, nr < MAX_RUN_EVENTS);
	event = name_column(c, row, &c->rec->event_names);
	if (run && db_reading(c))
		run->events[run->nr_events++] = event;
}

static void run_errors(struct db_cursor *c, struct db_row *row)
{
	struct run *run = run_column(c, row) ?: &row->run;

	db_real(c, "steal_s REAL", &run->steal_s);
	db_real(c, "probe_error_ns REAL", &run->probe_error_ns);
}

static void ledgers(struct db_cursor *c, struct db_row *row)
{
	struct run *run = run_column(c, row);
	int least = run && run->nr_per_cpu ? run->per_cpu[run->nr_per_cpu - 1].cpu + 1 : -1;
	struct ledger *ledger = &row->ledger;

	DB_INTEGER(c, "cpu INTEGER", row->cpu, least, USHRT_MAX);
	if (run) {
		struct totals *totals =
			row->cpu < 0 ? &run->totals : array_push(run->per_cpu, run->nr_per_cpu);

		totals->cpu = row->cpu;
		ledger = &totals->ledger;
	}
	DB_INTEGER(c, "entries INTEGER", ledger->entries, -MAX_LEDGER, MAX_LEDGER);
	DB_INTEGER(c, "exits INTEGER", ledger->exits, -MAX_LEDGER, MAX_LEDGER);
	DB_INTEGER(c, "in_flight INTEGER", ledger->in_flight, -MAX_LEDGER, MAX_LEDGER);
}

static int compare_cpu(const void *cpu, const void *totals)
{
	return *(const int *)cpu - ((const struct totals *)totals)->cpu;
}

/* The run and the CPU. Returns the totals that the row is added to, or NULL. */
static struct totals *totals_columns(struct db_cursor *c, struct db_row *row)
{
	struct run *run = run_column(c, row);
	struct totals *totals = NULL;

	DB_INTEGER(c, "cpu INTEGER", row->cpu, -1, USHRT_MAX);
	if (run && row->cpu < 0)
		totals = &run->totals;
	else if (run && run->nr_per_cpu)
		totals = bsearch(&row->cpu, run->per_cpu, run->nr_per_cpu, sizeof(*totals),
				 compare_cpu);
	return db_require(c, totals) ? totals : NULL;
}

static void losses(struct db_cursor *c, struct db_row *row)
{
	struct totals *totals = totals_columns(c, row);
	enum loss loss = 0;

	DB_TEXT(c, "reason TEXT", row->name);
	while (loss < NR_LOSSES && strcmp(row->name, loss_name(loss)) != 0)
		loss++;
	db_require_known(c, loss < NR_LOSSES);
	DB_INTEGER(c, "lost INTEGER", row->lost, -MAX_LEDGER, MAX_LEDGER);
	if (totals && loss < NR_LOSSES)
		totals->ledger.lost[loss] = row->lost;
}

static void counts(struct db_cursor *c, struct db_row *row)
{
	struct totals *totals = totals_columns(c, row);
	struct count *count = totals ? array_push(totals->counts, totals->nr_counts) : &row->count;

	function_column(c, "function INTEGER", &count->function,
			totals && totals->nr_counts > 1 ? count[-1].function + 1 : 0);
	amount_column(c, "calls NUMERIC", &count->calls);
}

#define MOMENTS(q) { q "_sum", q "_sq", "self_" q "_sum", "self_" q "_sq" }

static void samples(struct db_cursor *c, struct db_row *row)
{
	static const char *const moments[][4] = {
		MOMENTS("cpu_ns"), MOMENTS("sleep_ns"), MOMENTS("wait_ns"), MOMENTS("event0"),
		MOMENTS("event1"), MOMENTS("event2"), MOMENTS("event3"), MOMENTS("event4"),
		MOMENTS("event5"),
	};
	struct totals *totals = totals_columns(c, row);
	struct sample *sample =
		totals ? array_push(totals->samples, totals->nr_samples) : &row->sample;

	_Static_assert(ARRAY_SIZE(moments) == NR_QUANTITIES, "each quantity needs its columns");
	function_column(c, "function INTEGER", &sample->function,
			totals && totals->nr_samples > 1 ? sample[-1].function + 1 : 0);
	DB_INTEGER(c, "samples INTEGER", sample->samples, 0, MAX_LEDGER);
	amount_column(c, "weight NUMERIC", &sample->weight);
	amount_column(c, "weight_sq NUMERIC", &sample->weight_sq);
	db_histogram(c, "histogram BLOB", sample);
	for (size_t q = 0; q < NR_QUANTITIES; q++) {
		db_real(c, moments[q][0], &sample->inclusive[q].sum);
		db_real(c, moments[q][1], &sample->inclusive[q].sum_sq);
		db_real(c, moments[q][2], &sample->self[q].sum);
		db_real(c, moments[q][3], &sample->self[q].sum_sq);
	}
}

static void sizes(struct db_cursor *c, struct db_row *row)
{
	struct totals *totals = totals_columns(c, row);
	struct sample *sample = &row->sample;

	function_column(c, "function INTEGER", &sample->function, 0);
	if (totals)
		sample = (struct sample *)totals_sample(totals, sample->function);
	db_require(c, sample);
	amount_column(c, "bytes NUMERIC", sample ? &sample->bytes : &row->real);
}

static void edges(struct db_cursor *c, struct db_row *row)
{
	struct totals *totals = totals_columns(c, row);
	struct edge *edge = totals ? array_push(totals->edges, totals->nr_edges) : &row->edge;
	bool follows = totals && totals->nr_edges > 1;

	function_column(c, "caller INTEGER", &edge->caller, follows ? edge[-1].caller : 0);
	function_column(c, "callee INTEGER", &edge->callee,
			follows && edge[-1].caller == edge->caller ? edge[-1].callee + 1 : 0);
	db_real(c, "calls NUMERIC", &edge->calls);
	db_real(c, "cpu_ns NUMERIC", &edge->cpu_ns);
	db_real(c, "sleep_ns NUMERIC", &edge->sleep_ns);
	db_real(c, "wait_ns NUMERIC", &edge->wait_ns);
}

static void stacks(struct db_cursor *c, struct db_row *row)
{
	struct run *run = run_column(c, row);
	struct stack_total *stack = run ? array_push(run->stacks, run->nr_stacks) : &row->stack;

	DB_INDEX(c, "frame INTEGER", stack->frame, c->rec->frames.nr);
	amount_column(c, "samples NUMERIC", &stack->samples);
	amount_column(c, "weight NUMERIC", &stack->weight);
}

static void failures(struct db_cursor *c, struct db_row *row)
{
	DB_NEXT(c, "id INTEGER", row->id, c->rec->nr_failures);
	DB_INDEX(c, "boot INTEGER", row->failure.boot, c->rec->nr_boots);
	DB_TEXT(c, "reason TEXT", row->failure.reason);
	if (db_reading(c))
		recording_add_failure(c->rec, row->failure.boot, row->failure.reason);
}

const struct db_table db_tables[NR_TABLES] = {
	[T_META] = { "meta", meta, .key = "key", .updated = true },
	[T_OPTIONS] = { "options", options, .key = "key" },
	[T_LISTS] = { "lists", lists, .key = "list, position" },
	[T_PACKED] = { "packed_functions", db_packed_functions, .key = "id", .group = T_PACKED },
	[T_FUNCTIONS] = { "functions", functions, .key = "id", .updated = true },
	[T_BOOTS] = { "boots", boots, .key = "id", .updated = true },
	[T_FACTS] = { "facts", facts, .key = "boot, key" },
	[T_PROBE_SETS] = { "probe_sets", probe_sets, .key = "id" },
	[T_PROBE_RANGES] = { "probe_ranges", probe_ranges, .key = "probe_set, first" },
	[T_FRAMES] = { "frames", frames, .key = "id", .group = T_FRAMES },
	[T_RUNS] = { "runs", runs, .key = "id" },
	[T_RUN_PARAMS] = { "run_params", run_params, .key = "run, name" },
	[T_RUN_METRICS] = { "run_metrics", run_metrics, .key = "run, name" },
	[T_RUN_EVENTS] = { "run_events", run_events, .key = "run, slot" },
	[T_RUN_ERRORS] = { "run_errors", run_errors, .key = "run", .group = T_RUN_ERRORS },
	[T_LEDGERS] = { "ledgers", ledgers, .key = "run, cpu" },
	[T_LOSSES] = { "losses", losses, .key = "run, cpu, reason" },
	[T_COUNTS] = { "counts", counts, .key = "run, cpu, function" },
	[T_SAMPLES] = { "samples", samples, .key = "run, cpu, function" },
	[T_SIZES] = { "sizes", sizes, .key = "run, cpu, function", .group = T_SIZES },
	[T_EDGES] = { "edges", edges, .key = "run, cpu, caller, callee" },
	[T_STACKS] = { "stacks", stacks, .key = "run, frame", .group = T_FRAMES },
	[T_FAILURES] = { "failures", failures, .key = "id", .group = T_FAILURES },
	[T_SCHED_RUNS] = { "sched_runs", db_sched_runs, .group = T_SCHED_RUNS },
	[T_SCHED_CPUS] = { "sched_cpus", db_sched_cpus, .group = T_SCHED_RUNS },
	[T_SCHED_DOMAINS] = { "sched_domains", db_sched_domains, .group = T_SCHED_RUNS },
	[T_SCHED_TASKS] = { "sched_tasks", db_sched_tasks, .group = T_SCHED_RUNS },
	[T_SCHED_WAKEUPS] = { "sched_wakeups", db_sched_wakeups, .group = T_SCHED_RUNS },
};
