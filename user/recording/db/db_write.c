// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "recording/db/db_functions.h"
#include "recording/db/db_write.h"
#include "recording/db/schema.h"
#include "util/api.h"

struct db_writer {
	sqlite3 *db;
	const struct recording *rec;
	struct recording empty;		/* for the cursor */
	sqlite3_stmt *inserts[NR_TABLES];
	int status;
};

struct db_writer *db_write_start(sqlite3 *db, const struct recording *rec)
{
	struct db_writer *w = xcalloc(1, sizeof(*w));

	w->db = db;
	w->rec = rec;
	return w;
}

int db_write_stop(struct db_writer *w)
{
	int status = w->status;

	for (size_t i = 0; i < NR_TABLES; i++)
		sqlite3_finalize(w->inserts[i]);
	free(w);
	return status;
}

static int prepare(struct db_writer *w, enum db_table_id id)
{
	char *sql = schema_insert(&db_tables[id]);
	int ret = schema_expects(w->db, &db_tables[id]) ? SQLITE_OK :
							  schema_add_group(w->db, db_tables[id].group);

	ret = ret ?: sqlite3_prepare_v2(w->db, sql, -1, &w->inserts[id], NULL);
	free(sql);
	return ret;
}

static void put_row(struct db_writer *w, enum db_table_id id, struct db_row *row)
{
	struct db_cursor c = { .mode = DB_WRITE, .rec = &w->empty };

	if (!w->status && !w->inserts[id])
		w->status = prepare(w, id);
	if (w->status)
		return;
	c.stmt = w->inserts[id];
	db_tables[id].columns(&c, row);
	if (!c.status)
		sqlite3_step(c.stmt);
	w->status = c.status ?: sqlite3_reset(c.stmt);
}

/* The rest of the arguments are the fields of a struct db_row. */
#define PUT(w, table, ...) put_row(w, table, &(struct db_row){ __VA_ARGS__ })

static void PRINTF_LIKE(2, 3) execute(struct db_writer *w, const char *fmt, ...)
{
	va_list args;
	char *sql;

	va_start(args, fmt);
	sql = xvasprintf(fmt, args);
	va_end(args);
	w->status = w->status ?: sqlite3_exec(w->db, sql, NULL, NULL, NULL);
	free(sql);
}

static void write_pairs(struct db_writer *w, enum db_table_id table, size_t id,
			const struct facts *facts)
{
	for (size_t i = 0; i < facts->nr; i++)
		PUT(w, table, .id = id, .name = facts->items[i].key, .text = facts->items[i].value);
}

void db_write_header(struct db_writer *w)
{
	const struct recording *rec = w->rec;

	PUT(w, T_META, .name = "target", .text = target_name(rec->target));
	PUT(w, T_META, .name = "same_inputs", .text = rec->same_inputs ? "yes" : "no");
	PUT(w, T_META, .name = "all_functions", .text = rec->all_functions ? "yes" : "no");
	execute(w, "DELETE FROM options");
	write_pairs(w, T_OPTIONS, 0, &rec->recipe.options);
	for (const struct db_list *known = db_lists; known->name; known++) {
		const struct strlist *list = (const void *)((const char *)rec + known->offset);

		execute(w, "DELETE FROM lists WHERE list = '%s'", known->name);
		for (size_t i = 0; i < list->nr; i++)
			PUT(w, T_LISTS, .name = known->name, .position = i, .text = list->items[i]);
	}
}

size_t db_write_packed(struct db_writer *w)
{
	size_t nr = 0;

	for (; nr + DB_PACKED_FUNCTIONS <= w->rec->nr_functions; nr += DB_PACKED_FUNCTIONS) {
		struct db_row row;

		db_functions_pack(&row, w->rec, nr);
		put_row(w, T_PACKED, &row);
		free(row.blob.bytes);
	}
	if (nr)
		execute(w, "PRAGMA user_version = %d", SCHEMA_VERSION);
	return nr;
}

void db_write_function(struct db_writer *w, size_t id)
{
	const struct function *f = &w->rec->functions[id];

	PUT(w, T_FUNCTIONS, .id = id, .name = f->name, .text = f->module, .function = *f);
}

void db_write_boot(struct db_writer *w, size_t id)
{
	PUT(w, T_BOOTS, .id = id, .name = w->rec->boots[id].id);
	execute(w, "DELETE FROM facts WHERE boot = %zu", id);
	write_pairs(w, T_FACTS, id, &w->rec->boots[id].facts);
}

void db_write_probe_set(struct db_writer *w, size_t id)
{
	const struct probe_set *set = &w->rec->probe_sets[id];

	PUT(w, T_PROBE_SETS, .id = id);
	for (size_t i = 0; i < set->nr; i++) {
		uint32_t first = set->functions[i];

		while (i + 1 < set->nr && set->functions[i + 1] == set->functions[i] + 1)
			i++;
		PUT(w, T_PROBE_RANGES, .id = id, .range = { first, set->functions[i] });
	}
}

void db_write_frame(struct db_writer *w, size_t id)
{
	PUT(w, T_FRAMES, .id = id, .frame = w->rec->frames.items[id]);
}

static void write_totals(struct db_writer *w, size_t id, int cpu, const struct totals *totals)
{
	PUT(w, T_LEDGERS, .id = id, .cpu = cpu, .ledger = totals->ledger);
	for (enum loss loss = 0; loss < NR_LOSSES; loss++)
		if (totals->ledger.lost[loss])
			PUT(w, T_LOSSES, .id = id, .cpu = cpu, .name = loss_name(loss),
			    .lost = totals->ledger.lost[loss]);
	for (size_t i = 0; i < totals->nr_counts; i++)
		PUT(w, T_COUNTS, .id = id, .cpu = cpu, .count = totals->counts[i]);
	for (size_t i = 0; i < totals->nr_samples; i++) {
		PUT(w, T_SAMPLES, .id = id, .cpu = cpu, .sample = totals->samples[i]);
		if (totals->samples[i].bytes > 0)
			PUT(w, T_SIZES, .id = id, .cpu = cpu, .sample = totals->samples[i]);
	}
	for (size_t i = 0; i < totals->nr_edges; i++)
		PUT(w, T_EDGES, .id = id, .cpu = cpu, .edge = totals->edges[i]);
}

static void write_sched(struct db_writer *w, size_t id, const struct schedstat *stat)
{
	PUT(w, T_SCHED_RUNS, .id = id, .stat = *stat);
	for (size_t i = 0; i < stat->nr_cpus; i++) {
		const struct sched_cpu *cpu = &stat->cpus[i];

		PUT(w, T_SCHED_CPUS, .id = id, .sched_cpu = *cpu);
		for (size_t k = 0; k < cpu->nr_domains; k++)
			PUT(w, T_SCHED_DOMAINS, .id = id, .cpu = (int)cpu->cpu,
			    .domain = cpu->domains[k]);
	}
	for (size_t i = 0; i < stat->nr_tasks; i++)
		PUT(w, T_SCHED_TASKS, .id = id, .task = stat->tasks[i]);
	for (size_t i = 0; i < stat->nr_wakeups; i++)
		PUT(w, T_SCHED_WAKEUPS, .id = id, .wakeup = stat->wakeups[i]);
}

void db_write_run(struct db_writer *w, size_t id)
{
	const struct recording *rec = w->rec;
	const struct run *run = &rec->runs[id];

	PUT(w, T_RUNS, .id = id, .name = phase_name(run->phase), .run = *run);
	for (size_t i = 0; run->params && i < rec->param_names.nr; i++)
		PUT(w, T_RUN_PARAMS, .id = id, .name = rec->param_names.items[i],
		    .text = run->params[i] ?: "");
	for (size_t i = 0; run->metrics && i < rec->metric_names.nr; i++)
		PUT(w, T_RUN_METRICS, .id = id, .name = rec->metric_names.items[i],
		    .real = run->metrics[i]);
	for (size_t i = 0; i < run->nr_events; i++)
		PUT(w, T_RUN_EVENTS, .id = id, .position = i,
		    .name = rec->event_names.items[run->events[i]]);
	if (!isnan(run->steal_s) || !isnan(run->probe_error_ns))
		PUT(w, T_RUN_ERRORS, .id = id, .run = *run);
	write_totals(w, id, -1, &run->totals);
	for (size_t i = 0; i < run->nr_per_cpu; i++)
		write_totals(w, id, run->per_cpu[i].cpu, &run->per_cpu[i]);
	for (size_t i = 0; i < run->nr_stacks; i++)
		PUT(w, T_STACKS, .id = id, .stack = run->stacks[i]);
	if (run->sched)
		write_sched(w, id, run->sched);
}

void db_write_failure(struct db_writer *w, size_t id)
{
	PUT(w, T_FAILURES, .id = id, .failure = w->rec->failures[id]);
}

void db_write_truncate(struct db_writer *w, size_t nr_runs, size_t nr_boots)
{
	execute(w, "DELETE FROM runs WHERE id >= %zu", nr_runs);
	for (enum db_table_id id = T_RUNS + 1; id < NR_TABLES; id++)
		if (id != T_FAILURES && schema_expects(w->db, &db_tables[id]))
			execute(w, "DELETE FROM %s WHERE run >= %zu", db_tables[id].name, nr_runs);
	execute(w, "DELETE FROM boots WHERE id >= %zu", nr_boots);
	execute(w, "DELETE FROM facts WHERE boot >= %zu", nr_boots);
}
