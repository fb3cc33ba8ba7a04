// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <stdio.h>

#include "recording/db/db_sched.h"
#include "util/api.h"

/* Returns the statistics that the row is added to, or NULL. The @first table begins them. */
static struct schedstat *run_column(struct db_cursor *c, struct db_row *row, bool first)
{
	struct run *run;

	DB_INDEX(c, "run", row->id, c->rec->nr_runs);
	run = db_reading(c) ? &c->rec->runs[row->id] : NULL;
	if (!run || !db_require(c, first == !run->sched))
		return NULL;
	if (first)
		run->sched = schedstat_create();
	return run->sched;
}

void db_sched_runs(struct db_cursor *c, struct db_row *row)
{
	struct schedstat *stat = run_column(c, row, true) ?: &row->stat;

	DB_INTEGER(c, "version", stat->version, 0, INT_MAX);
	DB_OPTIONAL(c, "jiffies", stat->ticks, INT64_MAX);
}

void db_sched_cpus(struct db_cursor *c, struct db_row *row)
{
	struct schedstat *stat = run_column(c, row, false);
	struct sched_cpu *cpu = &row->sched_cpu;

	DB_INDEX(c, "cpu", cpu->cpu, SCHED_MAX_CPUS);
	if (stat)
		cpu = schedstat_get_cpu(stat, cpu->cpu);
	for (enum sched_place place = 0; place < NR_PLACES; place++)
		DB_OPTIONAL(c, sched_place_names[place], cpu->place[place], INT_MAX);
	DB_INTEGER(c, "partial", cpu->partial, 0, 1);
	db_counters(c, NULL, cpu_field_names, cpu->values, NR_CPU_FIELDS);
}

void db_sched_domains(struct db_cursor *c, struct db_row *row)
{
	struct schedstat *stat = run_column(c, row, false);
	struct sched_domain *domain = &row->domain;
	struct sched_cpu *cpu;

	DB_INDEX(c, "cpu", row->cpu, SCHED_MAX_CPUS);
	cpu = stat ? schedstat_find_cpu(stat, (unsigned int)row->cpu) : NULL;
	db_require(c, cpu);
	DB_INDEX(c, "level", domain->level, SCHED_MAX_LEVELS);
	DB_OPTIONAL_TEXT(c, "name", domain->name);
	DB_TEXT(c, "mask", domain->mask);
	db_require(c, sched_mask_valid(domain->mask));
	DB_INTEGER(c, "partial", domain->partial, 0, 1);
	for (enum idle_type idle = 0; idle < NR_IDLE_TYPES; idle++)
		db_counters(c, idle_type_names[idle], lb_field_names,
			    &domain->values[DOMAIN_LB(idle, 0)], NR_LB_FIELDS);
	db_counters(c, NULL, move_field_names, &domain->values[DOMAIN_MOVE(0)], NR_MOVE_FIELDS);
	if (db_reading(c))
		sched_cpu_add_domain(cpu, domain);
}

void db_sched_tasks(struct db_cursor *c, struct db_row *row)
{
	struct schedstat *stat = run_column(c, row, false);
	struct sched_task *task = stat ? array_push(stat->tasks, stat->nr_tasks) : &row->task;
	const char *comm = task->comm;

	DB_INTEGER(c, "tid", task->tid, 0, UINT32_MAX);
	DB_INTEGER(c, "pid", task->pid, 0, UINT32_MAX);
	DB_OPTIONAL_TEXT(c, "comm", comm);
	if (db_reading(c))
		snprintf(task->comm, sizeof(task->comm), "%s", comm ?: "");
	db_counters(c, NULL, task_field_names, task->values, NR_TASK_FIELDS);
}

void db_sched_wakeups(struct db_cursor *c, struct db_row *row)
{
	struct schedstat *stat = run_column(c, row, false);
	struct wakeup_bucket *bucket =
		stat ? array_push(stat->wakeups, stat->nr_wakeups) : &row->wakeup;

	DB_INDEX(c, "cpu", bucket->cpu, SCHED_MAX_CPUS);
	DB_INTEGER(c, "low_ns", bucket->low_ns, 0, INT64_MAX);
	DB_INTEGER(c, "high_ns", bucket->high_ns, 0, INT64_MAX);
	DB_INTEGER(c, "wakeups", bucket->wakeups, 0, INT64_MAX);
	DB_INTEGER(c, "sum_ns", bucket->sum_ns, 0, INT64_MAX);
}
