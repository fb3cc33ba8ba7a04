// SPDX-License-Identifier: GPL-2.0
/* Documentation/scheduler.rst describes these tables. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recording/db/db_sched.h"
#include "recording/db/schema.h"
#include "util/alloc.h"

enum table { T_RUNS, T_CPUS, T_DOMAINS, T_TASKS, T_WAKEUPS, NR_TABLES };

/* NULL stands for SCHED_UNKNOWN, and is allowed only if that is @max. */
static uint64_t take(struct db_row *row, uint64_t max)
{
	int type = sqlite3_column_type(row->stmt, row->column);
	int64_t value = sqlite3_column_int64(row->stmt, row->column++);

	if (type == SQLITE_NULL && max == SCHED_UNKNOWN)
		return SCHED_UNKNOWN;
	if (type == SQLITE_INTEGER && value >= 0 && (uint64_t)value <= max)
		return (uint64_t)value;
	row->bad_column = row->bad_column ?: sqlite3_column_name(row->stmt, row->column - 1) ?:
			  "number of columns";
	return 0;
}

static void take_values(struct db_row *row, uint64_t *values, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		values[i] = take(row, SCHED_UNKNOWN);
}

static char *take_string(struct db_row *row)
{
	return (char *)sqlite3_column_text(row->stmt, row->column++);
}

/* NULL if the row is bad. @first is for the table that begins a run's statistics. */
static struct schedstat *take_stat(struct db_row *row, bool first)
{
	uint64_t id = take(row, INT64_MAX);
	struct run *run = !row->bad_column && id < row->rec->nr_runs ? &row->rec->runs[id] : NULL;

	if (!run || first != !run->sched) {
		row->bad_column = "run";
		return NULL;
	}
	if (first)
		run->sched = schedstat_create();
	return run->sched;
}

static void read_run(struct db_row *row)
{
	struct schedstat *stat = take_stat(row, true);

	if (!stat)
		return;
	stat->version = (unsigned int)take(row, INT_MAX);
	stat->ticks = take(row, SCHED_UNKNOWN);
}

static void read_cpu(struct db_row *row)
{
	struct schedstat *stat = take_stat(row, false);
	struct sched_cpu *cpu;

	if (!stat)
		return;
	cpu = schedstat_get_cpu(stat, (unsigned int)take(row, SCHED_MAX_CPUS - 1));
	for (enum sched_place place = 0; place < NR_PLACES; place++) {
		uint64_t id = take(row, SCHED_UNKNOWN);

		cpu->place[place] = id > INT_MAX ? -1 : (int)id;
	}
	cpu->partial = take(row, 1);
	take_values(row, cpu->values, NR_CPU_FIELDS);
}

static void read_domain(struct db_row *row)
{
	struct schedstat *stat = take_stat(row, false);
	struct sched_domain domain = {};
	struct sched_cpu *cpu;

	if (!stat)
		return;
	cpu = schedstat_find_cpu(stat, (unsigned int)take(row, SCHED_MAX_CPUS - 1));
	domain.level = (unsigned int)take(row, SCHED_MAX_LEVELS - 1);
	domain.name = take_string(row);
	domain.mask = take_string(row);
	domain.partial = take(row, 1);
	take_values(row, domain.values, NR_DOMAIN_FIELDS);
	if (!cpu)
		row->bad_column = "cpu";
	else if (!domain.mask || !sched_mask_valid(domain.mask))
		row->bad_column = "mask";
	else
		sched_cpu_add_domain(cpu, &domain);
}

static void read_task(struct db_row *row)
{
	struct schedstat *stat = take_stat(row, false);
	struct sched_task *task;

	if (!stat)
		return;
	task = array_push(stat->tasks, stat->nr_tasks);
	task->tid = (uint32_t)take(row, UINT32_MAX);
	task->pid = (uint32_t)take(row, UINT32_MAX);
	snprintf(task->comm, sizeof(task->comm), "%s", take_string(row) ?: "");
	take_values(row, task->values, NR_TASK_FIELDS);
}

static void read_wakeup(struct db_row *row)
{
	struct schedstat *stat = take_stat(row, false);
	struct wakeup_bucket *bucket;

	if (!stat)
		return;
	bucket = array_push(stat->wakeups, stat->nr_wakeups);
	bucket->cpu = (unsigned int)take(row, SCHED_MAX_CPUS - 1);
	bucket->low_ns = take(row, INT64_MAX);
	bucket->high_ns = take(row, INT64_MAX);
	bucket->wakeups = take(row, INT64_MAX);
	bucket->sum_ns = take(row, INT64_MAX);
}

/* Columns are only ever appended. */
const struct db_table db_sched_tables[NR_TABLES + 1] = {
	[T_RUNS] = { "sched_runs", "*", "rowid", read_run },
	[T_CPUS] = { "sched_cpus", "*", "rowid", read_cpu },
	[T_DOMAINS] = { "sched_domains", "*", "rowid", read_domain },
	[T_TASKS] = { "sched_tasks", "*", "rowid", read_task },
	[T_WAKEUPS] = { "sched_wakeups", "*", "rowid", read_wakeup },
};

bool db_sched_present(sqlite3 *db)
{
	return schema_has_table(db, db_sched_tables[T_RUNS].name);
}

static void add_columns(struct strlist *columns, const char *prefix, const char *const *names,
			size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		strlist_addf(columns, "%s%s%s", prefix, *prefix ? "_" : "", names[i]);
}

static struct strlist columns_of(enum table table)
{
	static const char *const first[NR_TABLES] = {
		[T_RUNS] = "run,version,jiffies",
		[T_CPUS] = "run,cpu,core,package,node,partial",
		[T_DOMAINS] = "run,cpu,level,name,mask,partial",
		[T_TASKS] = "run,tid,pid,comm",
		[T_WAKEUPS] = "run,cpu,low_ns,high_ns,wakeups,sum_ns",
	};
	struct strlist columns = {};

	strlist_split(&columns, first[table], ',');
	if (table == T_CPUS)
		add_columns(&columns, "", cpu_field_names, NR_CPU_FIELDS);
	if (table == T_TASKS)
		add_columns(&columns, "", task_field_names, NR_TASK_FIELDS);
	if (table == T_DOMAINS) {
		for (enum idle_type idle = 0; idle < NR_IDLE_TYPES; idle++)
			add_columns(&columns, idle_type_names[idle], lb_field_names, NR_LB_FIELDS);
		add_columns(&columns, "", move_field_names, NR_MOVE_FIELDS);
	}
	return columns;
}

struct writer {
	sqlite3 *db;
	size_t run;
	sqlite3_stmt *insert[NR_TABLES];
	sqlite3_stmt *stmt;	/* of the row being filled */
	int bound;
	int status;		/* after the first failure, nothing more is done */
};

static void prepare(struct writer *w, enum table table)
{
	const char *name = db_sched_tables[table].name;
	struct strlist columns = columns_of(table), marks = {};
	char *names = strlist_join(&columns, ", "), *values, *create, *insert;

	while (marks.nr < columns.nr)
		strlist_add(&marks, "?");
	values = strlist_join(&marks, ", ");
	create = xasprintf("CREATE TABLE IF NOT EXISTS %s (%s)", name, names);
	insert = xasprintf("INSERT INTO %s (%s) VALUES (%s)", name, names, values);
	w->status = w->status ?: sqlite3_exec(w->db, create, NULL, NULL, NULL) ?:
		    sqlite3_prepare_v2(w->db, insert, -1, &w->insert[table], NULL);
	free(insert);
	free(create);
	free(values);
	free(names);
	strlist_clear(&marks);
	strlist_clear(&columns);
}

static void put(struct writer *w, uint64_t value)
{
	w->bound++;
	if (!w->status)
		w->status = value > INT64_MAX ? sqlite3_bind_null(w->stmt, w->bound) :
						sqlite3_bind_int64(w->stmt, w->bound, (int64_t)value);
}

static void put_string(struct writer *w, const char *s)
{
	w->status = w->status ?: sqlite3_bind_text(w->stmt, ++w->bound, s, -1, SQLITE_STATIC);
}

static void begin_row(struct writer *w, enum table table)
{
	w->stmt = w->insert[table];
	w->bound = 0;
	put(w, w->run);
}

static void end_row(struct writer *w, const uint64_t *values, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		put(w, values[i]);
	if (!w->status && sqlite3_step(w->stmt))
		w->status = sqlite3_reset(w->stmt);
}

static void write_cpu(struct writer *w, const struct sched_cpu *cpu)
{
	begin_row(w, T_CPUS);
	put(w, cpu->cpu);
	for (enum sched_place place = 0; place < NR_PLACES; place++)
		put(w, cpu->place[place] < 0 ? SCHED_UNKNOWN : (uint64_t)cpu->place[place]);
	put(w, cpu->partial);
	end_row(w, cpu->values, NR_CPU_FIELDS);

	for (size_t i = 0; i < cpu->nr_domains; i++) {
		const struct sched_domain *domain = &cpu->domains[i];

		begin_row(w, T_DOMAINS);
		put(w, cpu->cpu);
		put(w, domain->level);
		put_string(w, domain->name);
		put_string(w, domain->mask);
		put(w, domain->partial);
		end_row(w, domain->values, NR_DOMAIN_FIELDS);
	}
}

int db_sched_write(sqlite3 *db, size_t run, const struct schedstat *stat)
{
	struct writer w = { .db = db, .run = run };

	for (enum table table = 0; table < NR_TABLES; table++)
		prepare(&w, table);
	begin_row(&w, T_RUNS);
	put(&w, stat->version);
	end_row(&w, &stat->ticks, 1);
	for (size_t i = 0; i < stat->nr_cpus; i++)
		write_cpu(&w, &stat->cpus[i]);
	for (size_t i = 0; i < stat->nr_tasks; i++) {
		begin_row(&w, T_TASKS);
		put(&w, stat->tasks[i].tid);
		put(&w, stat->tasks[i].pid);
		put_string(&w, stat->tasks[i].comm);
		end_row(&w, stat->tasks[i].values, NR_TASK_FIELDS);
	}
	for (size_t i = 0; i < stat->nr_wakeups; i++) {
		const struct wakeup_bucket *b = &stat->wakeups[i];
		const uint64_t values[] = { b->cpu, b->low_ns, b->high_ns, b->wakeups, b->sum_ns };

		begin_row(&w, T_WAKEUPS);
		end_row(&w, values, ARRAY_SIZE(values));
	}
	for (enum table table = 0; table < NR_TABLES; table++)
		sqlite3_finalize(w.insert[table]);
	return w.status;
}

int db_sched_truncate(sqlite3 *db, size_t nr_runs)
{
	int ret = SQLITE_OK;

	for (enum table table = 0; !ret && table < NR_TABLES && db_sched_present(db); table++) {
		char *sql = xasprintf("DELETE FROM %s WHERE run >= %zu", db_sched_tables[table].name,
				      nr_runs);

		ret = sqlite3_exec(db, sql, NULL, NULL, NULL);
		free(sql);
	}
	return ret;
}
