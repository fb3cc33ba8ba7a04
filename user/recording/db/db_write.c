// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "recording/db/db_sched.h"
#include "recording/db/db_write.h"
#include "recording/db/schema.h"
#include "util/alloc.h"

struct db_writer {
	sqlite3 *db;
	const struct recording *rec;
	int status;
	/* Rows come table by table, so one prepared statement at a time is enough. */
	const char *sql;
	sqlite3_stmt *stmt;
	int bound;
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

	sqlite3_finalize(w->stmt);
	free(w);
	return status;
}

/* A row is row_start(), a put for each "?" in @sql, and row_end(). */
static void row_start(struct db_writer *w, const char *sql)
{
	w->bound = 0;
	if (w->status || w->sql == sql)
		return;
	sqlite3_finalize(w->stmt);
	w->sql = sql;
	w->status = sqlite3_prepare_v2(w->db, sql, -1, &w->stmt, NULL);
}

static void row_end(struct db_writer *w)
{
	if (w->status)
		return;
	sqlite3_step(w->stmt);
	w->status = sqlite3_reset(w->stmt);
}

static void put_int(struct db_writer *w, int64_t value)
{
	w->status = w->status ?: sqlite3_bind_int64(w->stmt, ++w->bound, value);
}

static void put_size(struct db_writer *w, size_t value)
{
	put_int(w, (int64_t)value);
}

/* SQLite turns NAN into NULL. */
static void put_real(struct db_writer *w, double value)
{
	w->status = w->status ?: sqlite3_bind_double(w->stmt, ++w->bound, value);
}

static void put_text(struct db_writer *w, const char *s)
{
	w->status = w->status ?: sqlite3_bind_text(w->stmt, ++w->bound, s, -1, SQLITE_STATIC);
}

static void put_unless_negative(struct db_writer *w, int64_t value)
{
	if (value < 0)
		put_text(w, NULL);
	else
		put_int(w, value);
}

static void write_pair(struct db_writer *w, const char *sql, const char *key, const char *value)
{
	row_start(w, sql);
	put_text(w, key);
	put_text(w, value);
	row_end(w);
}

static void write_list(struct db_writer *w, const char *name, const struct strlist *list)
{
	row_start(w, "DELETE FROM lists WHERE list = ?");
	put_text(w, name);
	row_end(w);
	for (size_t i = 0; i < list->nr; i++) {
		row_start(w, "INSERT INTO lists (list, position, value) VALUES (?, ?, ?)");
		put_text(w, name);
		put_size(w, i);
		put_text(w, list->items[i]);
		row_end(w);
	}
}

void db_write_header(struct db_writer *w)
{
	static const char meta[] = "REPLACE INTO meta (key, value) VALUES (?, ?)";
	const struct recording *rec = w->rec;
	const struct facts *options = &rec->recipe.options;

	write_pair(w, meta, "target", schema_target_name(rec->target));
	write_pair(w, meta, "same_inputs", rec->same_inputs ? "yes" : "no");
	write_pair(w, meta, "all_functions", rec->all_functions ? "yes" : "no");
	row_start(w, "DELETE FROM options");
	row_end(w);
	for (size_t i = 0; i < options->nr; i++)
		write_pair(w, "INSERT INTO options (key, value) VALUES (?, ?)",
			   options->items[i].key, options->items[i].value);
	for (size_t i = 0; i < SCHEMA_NR_LISTS; i++)
		write_list(w, schema_lists[i].name,
			   (const void *)((const char *)rec + schema_lists[i].offset));
}

void db_write_function(struct db_writer *w, size_t id)
{
	const struct function *function = &w->rec->functions[id];

	row_start(w, "INSERT INTO functions (id, name, module, offset, size, flags) VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (id) DO UPDATE SET module = ?3, offset = ?4, size = ?5, flags = ?6");
	put_size(w, id);
	put_text(w, function->name);
	put_text(w, function->module);
	put_unless_negative(w, function->offset);
	put_unless_negative(w, function->size);
	put_int(w, function->flags);
	row_end(w);
}

void db_write_boot(struct db_writer *w, size_t id)
{
	const struct boot *boot = &w->rec->boots[id];

	row_start(w, "INSERT OR IGNORE INTO boots (id, name) VALUES (?, ?)");
	put_size(w, id);
	put_text(w, boot->id);
	row_end(w);
	row_start(w, "DELETE FROM facts WHERE boot = ?");
	put_size(w, id);
	row_end(w);
	for (size_t i = 0; i < boot->facts.nr; i++) {
		row_start(w, "INSERT INTO facts (boot, key, value) VALUES (?, ?, ?)");
		put_size(w, id);
		put_text(w, boot->facts.items[i].key);
		put_text(w, boot->facts.items[i].value);
		row_end(w);
	}
}

void db_write_probe_set(struct db_writer *w, size_t id)
{
	const struct probe_set *set = &w->rec->probe_sets[id];

	row_start(w, "INSERT INTO probe_sets (id) VALUES (?)");
	put_size(w, id);
	row_end(w);
	for (size_t i = 0; i < set->nr; i++) {
		row_start(w, "INSERT INTO probe_ranges (probe_set, first, last) VALUES (?, ?, ?)");
		put_size(w, id);
		put_int(w, set->functions[i]);
		while (i + 1 < set->nr && set->functions[i + 1] == set->functions[i] + 1)
			i++;
		put_int(w, set->functions[i]);
		row_end(w);
	}
}

/* Which totals a row belongs to. */
struct place {
	size_t run;
	int cpu;
};

static void row_start_at(struct db_writer *w, struct place place, const char *sql)
{
	row_start(w, sql);
	put_size(w, place.run);
	put_int(w, place.cpu);
}

static void write_ledger(struct db_writer *w, struct place place, const struct ledger *ledger)
{
	row_start_at(w, place, "INSERT INTO ledgers (run, cpu, entries, exits, in_flight) VALUES (?, ?, ?, ?, ?)");
	put_int(w, ledger->entries);
	put_int(w, ledger->exits);
	put_int(w, ledger->in_flight);
	row_end(w);
	for (enum loss loss = 0; loss < NR_LOSSES; loss++) {
		if (!ledger->lost[loss])
			continue;
		row_start_at(w, place, "INSERT INTO losses (run, cpu, reason, lost) VALUES (?, ?, ?, ?)");
		put_text(w, loss_name(loss));
		put_int(w, ledger->lost[loss]);
		row_end(w);
	}
}

/* The moments of three quantities. */
#define TWELVE_VALUES ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"

static void write_sample(struct db_writer *w, struct place place, const struct sample *sample)
{
	size_t size;
	unsigned char *blob = schema_pack_buckets(sample, &size);

	row_start_at(w, place,
		     "INSERT INTO samples (run, cpu, function, samples, weight, weight_sq, histogram, "
		     SCHEMA_MOMENTS ") VALUES (?, ?, ?, ?, ?, ?, ?"
		     TWELVE_VALUES TWELVE_VALUES TWELVE_VALUES ")");
	put_int(w, sample->function);
	put_int(w, (int64_t)sample->samples);
	put_real(w, sample->weight);
	put_real(w, sample->weight_sq);
	if (!w->status)
		w->status = sqlite3_bind_blob64(w->stmt, ++w->bound, blob, size, SQLITE_STATIC);
	for (size_t q = 0; q < NR_QUANTITIES; q++) {
		put_real(w, sample->inclusive[q].sum);
		put_real(w, sample->inclusive[q].sum_sq);
		put_real(w, sample->self[q].sum);
		put_real(w, sample->self[q].sum_sq);
	}
	row_end(w);
	free(blob);
}

static void write_edge(struct db_writer *w, struct place place, const struct edge *edge)
{
	row_start_at(w, place, "INSERT INTO edges (run, cpu, caller, callee, calls, cpu_ns, sleep_ns, wait_ns) VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
	put_int(w, edge->caller);
	put_int(w, edge->callee);
	put_real(w, edge->calls);
	put_real(w, edge->cpu_ns);
	put_real(w, edge->sleep_ns);
	put_real(w, edge->wait_ns);
	row_end(w);
}

static void write_totals(struct db_writer *w, struct place place, const struct totals *totals)
{
	write_ledger(w, place, &totals->ledger);
	for (size_t i = 0; i < totals->nr_counts; i++) {
		row_start_at(w, place, "INSERT INTO counts (run, cpu, function, calls) VALUES (?, ?, ?, ?)");
		put_int(w, totals->counts[i].function);
		put_real(w, totals->counts[i].calls);
		row_end(w);
	}
	for (size_t i = 0; i < totals->nr_samples; i++)
		write_sample(w, place, &totals->samples[i]);
	for (size_t i = 0; i < totals->nr_edges; i++)
		write_edge(w, place, &totals->edges[i]);
}

static void write_run_details(struct db_writer *w, size_t id, const struct run *run)
{
	const struct recording *rec = w->rec;

	for (size_t i = 0; run->params && i < rec->param_names.nr; i++) {
		row_start(w, "INSERT INTO run_params (run, name, value) VALUES (?, ?, ?)");
		put_size(w, id);
		put_text(w, rec->param_names.items[i]);
		put_text(w, run->params[i] ?: "");
		row_end(w);
	}
	for (size_t i = 0; run->metrics && i < rec->metric_names.nr; i++) {
		row_start(w, "INSERT INTO run_metrics (run, name, value) VALUES (?, ?, ?)");
		put_size(w, id);
		put_text(w, rec->metric_names.items[i]);
		put_real(w, run->metrics[i]);
		row_end(w);
	}
	for (size_t i = 0; i < run->nr_events; i++) {
		row_start(w, "INSERT INTO run_events (run, slot, name) VALUES (?, ?, ?)");
		put_size(w, id);
		put_size(w, i);
		put_text(w, rec->event_names.items[run->events[i]]);
		row_end(w);
	}
}

void db_write_run(struct db_writer *w, size_t id)
{
	const struct run *run = &w->rec->runs[id];

	row_start(w, "INSERT INTO runs (id, phase, boot, probe_set, time_s, wall_s, cpu_s, probe_s, probe_ns, sampled) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
	put_size(w, id);
	put_text(w, phase_name(run->phase));
	put_size(w, run->boot);
	put_unless_negative(w, run->probe_set);
	put_real(w, run->time_s);
	put_real(w, run->wall_s);
	put_real(w, run->cpu_s);
	put_real(w, run->probe_s);
	put_real(w, run->probe_ns);
	put_int(w, run->sampled);
	row_end(w);
	write_run_details(w, id, run);
	write_totals(w, (struct place){ id, -1 }, &run->totals);
	for (size_t i = 0; i < run->nr_per_cpu; i++)
		write_totals(w, (struct place){ id, run->per_cpu[i].cpu }, &run->per_cpu[i]);
	if (run->sched && !w->status)
		w->status = db_sched_write(w->db, id, run->sched);
}

void db_write_failure(struct db_writer *w, size_t id)
{
	row_start(w, SCHEMA_FAILURES);
	row_end(w);
	row_start(w, "INSERT INTO failures (id, boot, reason) VALUES (?, ?, ?)");
	put_size(w, id);
	put_size(w, w->rec->failures[id].boot);
	put_text(w, w->rec->failures[id].reason);
	row_end(w);
}

static void delete_from(struct db_writer *w, const char *sql, size_t first)
{
	row_start(w, sql);
	put_size(w, first);
	row_end(w);
}

void db_write_truncate(struct db_writer *w, size_t nr_runs, size_t nr_boots)
{
	static const char *const of_runs[] = {
		"DELETE FROM runs WHERE id >= ?",
		"DELETE FROM run_params WHERE run >= ?",
		"DELETE FROM run_metrics WHERE run >= ?",
		"DELETE FROM run_events WHERE run >= ?",
		"DELETE FROM ledgers WHERE run >= ?",
		"DELETE FROM losses WHERE run >= ?",
		"DELETE FROM counts WHERE run >= ?",
		"DELETE FROM samples WHERE run >= ?",
		"DELETE FROM edges WHERE run >= ?",
	};

	for (size_t i = 0; i < ARRAY_SIZE(of_runs); i++)
		delete_from(w, of_runs[i], nr_runs);
	w->status = w->status ?: db_sched_truncate(w->db, nr_runs);
	delete_from(w, "DELETE FROM boots WHERE id >= ?", nr_boots);
	delete_from(w, "DELETE FROM facts WHERE boot >= ?", nr_boots);
}
