// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/sched/sched_report.h"
#include "util/api.h"

const char *sched_division_name(size_t division)
{
	return division == BY_CPU ? "cpu" : sched_place_names[division];
}

static bool has_stats(const struct run *run, const void *arg __attribute__((unused)))
{
	return run->sched;
}

static bool has_names(const struct schedstat *stat)
{
	for (size_t i = 0; i < stat->nr_cpus; i++)
		if (stat->cpus[i].nr_domains)
			return stat->cpus[i].domains[0].name;
	return false;
}

/* A copy of /proc/schedstat has no topology, but a named SMT domain is a core. */
static void find_cores(struct schedstat *stat)
{
	if (!has_names(stat))
		return;
	for (struct sched_cpu *cpu = stat->cpus; cpu < stat->cpus + stat->nr_cpus; cpu++) {
		struct cpulist span = {};

		if (cpu->place[PLACE_CORE] >= 0)
			continue;
		if (cpu->nr_domains && same_text(cpu->domains[0].name, "SMT"))
			span = sched_mask_cpus(cpu->domains[0].mask);
		cpu->place[PLACE_CORE] = (int)(span.nr ? span.cpus[0] : cpu->cpu);
		cpulist_clear(&span);
	}
}

static int place_of(const struct sched_cpu *cpu, size_t division)
{
	return division == BY_CPU ? (int)cpu->cpu : cpu->place[division];
}

static void divide(struct sched_division *out, const struct sched_source *source, size_t division)
{
	const struct schedstat *stat = source->stat;
	bool *taken = xcalloc(stat->nr_cpus, sizeof(*taken));

	for (size_t i = 0; i < stat->nr_cpus; i++) {
		int id = place_of(&stat->cpus[i], division);
		struct cpulist cpus = {};

		if (id < 0 || taken[i])
			continue;
		for (size_t k = i; k < stat->nr_cpus; k++) {
			if (place_of(&stat->cpus[k], division) != id)
				continue;
			cpulist_add(&cpus, stat->cpus[k].cpu);
			taken[k] = true;
		}
		sched_group_init(array_push(out->groups, out->nr), source, id, &cpus);
	}
	free(taken);
}

static int by_comm(const void *a, const void *b)
{
	return strcmp(((const struct sched_task_row *)a)->task->comm,
		      ((const struct sched_task_row *)b)->task->comm);
}

static int by_run_time(const void *a, const void *b)
{
	const struct sched_task_row *x = a, *y = b;
	double first = fmax(x->figures[TASK_RUN_NS], 0), second = fmax(y->figures[TASK_RUN_NS], 0);

	return (first < second) - (first > second) ?: (x->task > y->task) - (x->task < y->task);
}

static void list_tasks(struct sched_report *report)
{
	const struct schedstat *stat = report->stat;
	struct sched_task_row *rows = xcalloc(stat->nr_tasks, sizeof(*rows)), *command = NULL;

	for (size_t i = 0; i < stat->nr_tasks; i++) {
		rows[i].task = &stat->tasks[i];
		rows[i].figures[TASK_COUNT] = 1;
		sched_figures_add(rows[i].figures, stat->tasks[i].values, NR_TASK_FIELDS, true);
	}
	qsort(rows, stat->nr_tasks, sizeof(*rows), by_comm);
	for (size_t i = 0; i < stat->nr_tasks; i++) {
		if (!command || by_comm(command, &rows[i])) {
			command = array_push(report->commands, report->nr_commands);
			command->task = rows[i].task;
		}
		for (size_t k = 0; k < NR_TASK_FIGURES; k++)
			command->figures[k] += rows[i].figures[k];
	}
	qsort(rows, stat->nr_tasks, sizeof(*rows), by_run_time);
	if (command)
		qsort(report->commands, report->nr_commands, sizeof(*rows), by_run_time);
	report->tasks = rows;
}

static void note_offline(struct sched_report *report)
{
	struct cpulist offline = {};
	char *list;

	for (size_t i = 0; i < report->stat->nr_cpus; i++)
		if (report->stat->cpus[i].partial)
			cpulist_add(&offline, report->stat->cpus[i].cpu);
	list = cpulist_format(&offline);
	if (offline.nr)
		strlist_addf(&report->notes,
			     "CPU %s: offline for some of the time, so its figures are incomplete or missing.",
			     list);
	free(list);
	cpulist_clear(&offline);
}

static void note_state(struct sched_report *report)
{
	const double *cpu = report->all.figures.of[SECTION_CPU];

	if (isnan(report->jiffies))
		strlist_add(&report->notes,
			    "This is a single copy of /proc/schedstat, so its figures count from the boot. Give two to see what happened between them.");
	if (!report->enabled)
		strlist_add(&report->notes,
			    "The scheduler's statistics were disabled (kernel.sched_schedstats=0), so only run time, wait time and timeslices were counted. Set that to 1, or use 'fncost sched record' as root or 'fncost record --sched'.");
	else if (report->all.wrapped)
		strlist_add(&report->notes,
			    "Some 32-bit counters have wrapped more than can be told, so they are too low, and the ratios that rest on them are left out. Take copies closer together, or use 'fncost sched record'.");
	/* Each timeslice takes a call of schedule(). */
	else if (cpu[CPU_SCHED_COUNT] < 0.9 * cpu[CPU_PCOUNT] - 100)
		strlist_add(&report->notes,
			    "The statistics were disabled for some of the time (kernel.sched_schedstats=0). Only run time, wait time and timeslices cover all of it.");
}

static void note_domains(struct sched_report *report)
{
	const struct sched_group *all = &report->all;
	bool rebuilt = false, wide = false;

	for (size_t i = 0; i < all->nr_levels; i++) {
		rebuilt |= all->levels[i].partial;
		wide |= !isnan(all->levels[i].figures.of[SECTION_BUSY][LB_IMBALANCE_LOAD]);
	}
	if (rebuilt)
		strlist_add(&report->notes,
			    "The domains were rebuilt, by CPU hotplug or a cpuset, which resets their counters. What they counted between the last reading and the reset is missing.");
	if (report->enabled && !all->nr_levels)
		strlist_add(&report->notes,
			    "There are no domains, and so no load balancing: there is one CPU, or these are isolated.");
	else if (report->enabled && wide != (report->stat->version >= 17))
		strlist_addf(&report->notes,
			     "The kernel says version %u, but its domain lines have the shape of version %d, and were read as that.",
			     report->stat->version, wide ? 17 : 16);
}

static void add_up(struct sched_report *report)
{
	struct runs runs = runs_choose(report->rec, FOR_SCHED, has_stats, NULL);

	report->stat = schedstat_create();
	report->nr_runs = runs.nr;
	for (size_t i = 0; i < runs.nr; i++) {
		schedstat_add(report->stat, runs.items[i]->sched);
		report->seconds += runs.items[i]->wall_s;
	}
	if (runs.nr && runs.phase != PHASE_MODEL && runs.phase != PHASE_BARE)
		strlist_add(&report->notes,
			    "These runs had probes on many functions, which changes how they were scheduled.");
	runs_clear(&runs);
	report->jiffies = report->stat->ticks == SCHED_UNKNOWN ? NAN : (double)report->stat->ticks;
	report->enabled = schedstat_enabled(report->stat);
	/* They may have been on in some of the runs. */
	if (!report->enabled)
		schedstat_mark_disabled(report->stat);
}

int sched_report_init(struct sched_report *report, const struct recording *rec,
		      const struct cpulist *cpus, struct error *err)
{
	struct sched_source source;

	*report = (struct sched_report){ .rec = rec };
	add_up(report);
	find_cores(report->stat);
	if (cpus->nr)
		schedstat_restrict(report->stat, cpus);
	if (!report->stat->nr_cpus) {
		sched_report_clear(report);
		return error_set(err, -ENODATA, "%s has no statistics of %s", rec->path ?: "the run",
				 cpus->nr ? "the CPUs of --cpu" : "any CPU");
	}

	sched_source_init(&source, report->stat, report->seconds);
	sched_group_init(&report->all, &source, -1, NULL);
	for (size_t division = 0; division < NR_DIVISIONS; division++)
		divide(&report->divisions[division], &source, division);
	sched_source_clear(&source);
	list_tasks(report);

	note_state(report);
	note_offline(report);
	note_domains(report);
	strlist_extend(&report->notes, &rec->notes);
	return 0;
}

void sched_report_clear(struct sched_report *report)
{
	for (size_t division = 0; division < NR_DIVISIONS; division++) {
		for (size_t i = 0; i < report->divisions[division].nr; i++)
			sched_group_clear(&report->divisions[division].groups[i]);
		free(report->divisions[division].groups);
	}
	sched_group_clear(&report->all);
	schedstat_destroy(report->stat);
	free(report->tasks);
	free(report->commands);
	strlist_clear(&report->notes);
	*report = (struct sched_report){};
}
