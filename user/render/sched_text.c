// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/sched.h"
#include "util/alloc.h"

#define MAX_COMMANDS 10
#define BAR_COLUMNS 30

struct text_number sched_format(enum sched_unit unit, double value)
{
	switch (unit) {
	case UNIT_COUNT:
		return text_count(value);
	case UNIT_TOTAL_NS:
	case UNIT_NS:
		return text_duration(value);
	case UNIT_PERCENT:
		return text_percent(value);
	default:
		return text_short(value);
	}
}

/* Every digit of a field, and two decimals of what is derived. */
static struct text_number in_full(enum sched_unit unit, double value)
{
	struct text_number text = { TEXT_MISSING };

	if (isfinite(value))
		snprintf(text.s, sizeof(text.s), "%.*f", unit <= UNIT_NS ? 0 : 2, value);
	return text;
}

void sched_print_source(FILE *out, const char *prefix, const struct sched_report *report)
{
	const struct recording *rec = report->rec;
	const char *release = facts_get(&rec->boots[0].facts, "kernel.release");
	char *command = strlist_join(&rec->recipe.command, " "), *line;
	char *indent = xasprintf("%*s", (int)strlen(prefix), "");
	struct strlist parts = {};

	if (rec->path || *command)
		text_wrap(out, prefix, "%s%s%s", rec->path ?: "", rec->path && *command ? ": " : "",
			  command);
	if (release)
		strlist_addf(&parts, "Linux %s", release);
	strlist_addf(&parts, "schedstat version %u", report->stat->version);
	strlist_addf(&parts, "%zu CPU%s", report->all.cpus.nr, text_plural(report->all.cpus.nr));
	if (!isnan(report->seconds))
		strlist_add(&parts, text_duration(1e9 * report->seconds).s);
	else if (!isnan(report->jiffies))
		strlist_addf(&parts, "%s jiffies", text_count(report->jiffies).s);
	line = strlist_join(&parts, ", ");
	if (report->nr_runs > 1)
		text_wrap(out, indent, "%s in %zu runs", line, report->nr_runs);
	else
		text_wrap(out, indent, "%s", line);
	strlist_clear(&parts);
	free(line);
	free(indent);
	free(command);
}

void sched_print_notes(FILE *out, const struct strlist *notes)
{
	if (notes->nr)
		fputs("\nNotes:\n", out);
	for (size_t i = 0; i < notes->nr; i++)
		text_wrap(out, "  - ", "%s", notes->items[i]);
}

/* Each total, with what is derived from it beside it. */
static void print_summary(FILE *out, const double *cpu)
{
	static const size_t rows[][2] = {
		{ CPU_SCHED_COUNT, CPU_GOIDLE_PCT },
		{ CPU_TTWU_COUNT, CPU_LOCAL_PCT },
		{ CPU_PCOUNT, CPU_WAIT_PER_SLICE },
		{ CPU_RQ_CPU_TIME, CPU_RUN_PER_SLICE },
		{ CPU_RUN_DELAY, CPU_WAIT_PCT },
	};

	fputc('\n', out);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct sched_figure total = sched_figure(SECTION_CPU, rows[i][0]);
		struct sched_figure ratio = sched_figure(SECTION_CPU, rows[i][1]);

		fprintf(out, "  %-11s%12s    %-25s%8s\n", total.label,
			sched_format(total.unit, cpu[rows[i][0]]).s, ratio.label,
			sched_format(ratio.unit, cpu[rows[i][1]]).s);
	}
}

static void print_balancing(FILE *out, const struct sched_report *report)
{
	bool timed = !isnan(report->seconds);

	if (!report->enabled || !report->all.nr_levels)
		return;
	fprintf(out, "\nLoad balancing:\n  %-8s%5s  %-8s%12s%11s%10s%14s\n", "LEVEL", "CPUS", "WHEN",
		"ATTEMPTS", "SUCCEEDED", "PULLING", timed ? "TIME APART" : "JIFFIES APART");
	for (size_t i = 0; i < report->all.nr_levels; i++) {
		const struct sched_level *level = &report->all.levels[i];

		for (enum idle_type idle = 0; idle < NR_IDLE_TYPES; idle++) {
			const double *lb = level->figures.of[idle];

			text_print_name(out, "  ", idle ? "" : level->name, 8);
			fprintf(out, "%5s  %-8s%12s%11s%10s%14s\n",
				idle ? "" : text_count((double)level->width).s, idle_type_names[idle],
				text_count(lb[LB_COUNT]).s, text_percent(lb[LB_SUCCESS_PCT]).s,
				text_short(lb[LB_PULLED_PER_SUCCESS]).s,
				timed ? text_duration(lb[LB_INTERVAL]).s :
					text_short(lb[LB_COUNT_JIFFIES]).s);
		}
	}
}

/* A bar for each power of two. */
static void print_histogram(FILE *out, const struct sched_group *group)
{
	const double *figures = group->figures.of[SECTION_WAKEUPS];
	double counts[64] = {}, most = 0;
	int first = 63, last = 0;

	if (!group->nr_buckets)
		return;
	for (size_t i = 0; i < group->nr_buckets; i++) {
		int power = 63 - __builtin_clzll(group->buckets[i].low_ns | 1);

		counts[power] += (double)group->buckets[i].wakeups;
		most = fmax(most, counts[power]);
		first = power < first ? power : first;
		last = power;
	}
	fputc('\n', out);
	text_wrap(out, "", "Wake-up to running: mean %s, p50 %s, p90 %s, p99 %s",
		  text_duration(figures[WAKEUP_MEAN]).s, text_duration(figures[WAKEUP_P50]).s,
		  text_duration(figures[WAKEUP_P90]).s, text_duration(figures[WAKEUP_P99]).s);
	for (int power = first; power <= last; power++) {
		fprintf(out, "  from %8s%13s%s", text_duration(power ? ldexp(1, power) : 0).s,
			text_count(counts[power]).s, counts[power] ? "  " : "");
		for (int i = 0; i < BAR_COLUMNS * counts[power] / most; i++)
			fputc('#', out);
		fputc('\n', out);
	}
}

static void print_tasks(FILE *out, const struct sched_task_row *rows, size_t nr, bool each)
{
	fprintf(out, "  %-15s%8s%9s%9s%10s%9s%10s\n", "COMMAND", each ? "TID" : "TASKS", "RUN", "WAIT",
		"SLEPT", "PREEMPT", "MIGRATED");
	for (const struct sched_task_row *row = rows; row < rows + nr; row++) {
		const double *figures = row->figures;

		text_print_name(out, "  ", row->task->comm, 15);
		fprintf(out, " %7.0f %8s %8s %9s %8s %9s\n",
			each ? row->task->tid : figures[TASK_COUNT],
			text_duration(figures[TASK_RUN_NS]).s, text_duration(figures[TASK_WAIT_NS]).s,
			text_count(figures[TASK_VOLUNTARY]).s, text_count(figures[TASK_INVOLUNTARY]).s,
			text_count(figures[TASK_MIGRATIONS]).s);
	}
}

static void print_workload(FILE *out, const struct sched_report *report, bool verbose)
{
	size_t nr = verbose || report->nr_commands < MAX_COMMANDS ? report->nr_commands :
								    MAX_COMMANDS;

	if (!nr)
		return;
	fputs("\nThe workload's tasks, by name:\n", out);
	print_tasks(out, report->commands, nr, false);
	if (nr < report->nr_commands)
		fprintf(out, "  and %zu more\n", report->nr_commands - nr);
}

static void print_section(FILE *out, const struct sched_figures *figures, enum sched_section section)
{
	for (size_t i = 0; i < sched_section_size(section); i++) {
		struct sched_figure figure = sched_figure(section, i);

		fprintf(out, "  %-23s%-27s%20s\n", figure.key, figure.label,
			in_full(figure.unit, figures->of[section][i]).s);
	}
}

static void print_level(FILE *out, const struct sched_level *level, bool one_cpu)
{
	struct cpulist span = sched_mask_cpus(level->widest->mask);
	char *cpus = one_cpu ? cpulist_format(&span) : xasprintf("up to %zu", level->width);

	fputc('\n', out);
	text_wrap(out, "  ", "Level %s, of %s%s%s%s:", level->name, one_cpu ? "CPUs " : "", cpus,
		  one_cpu ? "" : " CPUs", level->partial ? ", rebuilt" : "");
	fprintf(out, "  %-22s%16s%16s%16s\n", "", "busy", "idle", "newidle");
	for (size_t i = 0; i < NR_LB_FIGURES; i++) {
		struct sched_figure figure = sched_figure(SECTION_BUSY, i);

		/* Before version 17. */
		if (i >= LB_IMBALANCE_LOAD && i <= LB_IMBALANCE_MISFIT &&
		    isnan(level->figures.of[SECTION_BUSY][i]))
			continue;
		fprintf(out, "  %-22s", figure.key);
		for (enum idle_type idle = 0; idle < NR_IDLE_TYPES; idle++)
			fprintf(out, " %15s", in_full(figure.unit, level->figures.of[idle][i]).s);
		fputc('\n', out);
	}
	print_section(out, &level->figures, SECTION_MOVES);
	cpulist_clear(&span);
	free(cpus);
}

void sched_print_group_title(FILE *out, size_t division, const struct sched_group *group)
{
	char *cpus = cpulist_format(&group->cpus);

	fputc('\n', out);
	if (division == BY_CPU)
		fprintf(out, "== cpu %d\n", group->id);
	else
		text_wrap(out, "== ", "%s %d: CPUs %s", sched_division_name(division), group->id, cpus);
	free(cpus);
}

bool sched_division_is_trivial(const struct sched_report *report, size_t division)
{
	size_t nr = report->divisions[division].nr;

	return division != BY_CPU && (nr == 1 || nr == report->all.cpus.nr);
}

static void print_group(FILE *out, const struct sched_report *report,
			const struct sched_group *group)
{
	print_section(out, &group->figures, SECTION_CPU);
	for (size_t i = 0; report->enabled && i < group->nr_levels; i++)
		print_level(out, &group->levels[i], group->cpus.nr == 1);
}

static void print_details(FILE *out, const struct sched_report *report)
{
	static const size_t order[] = { PLACE_NODE, PLACE_PACKAGE, PLACE_CORE, BY_CPU };

	fputs("\n== all CPUs\n", out);
	print_group(out, report, &report->all);
	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		const struct sched_division *division = &report->divisions[order[i]];

		for (size_t k = 0; k < division->nr && !sched_division_is_trivial(report, order[i]); k++) {
			sched_print_group_title(out, order[i], &division->groups[k]);
			print_group(out, report, &division->groups[k]);
			print_histogram(out, &division->groups[k]);
		}
	}
	if (!report->stat->nr_tasks)
		return;
	fputs("\n== each task\n", out);
	print_tasks(out, report->tasks, report->stat->nr_tasks, true);
}

void sched_report_print_text(FILE *out, const struct sched_report *report, bool verbose)
{
	sched_print_source(out, "", report);
	print_summary(out, report->all.figures.of[SECTION_CPU]);
	print_balancing(out, report);
	print_histogram(out, &report->all);
	print_workload(out, report, verbose);
	sched_print_notes(out, &report->notes);
	if (verbose)
		print_details(out, report);
}

#define LIVE_ROW "%7s %8s %6s %8s %6s %8s %7s %8s %6s\n"

void sched_live_print_heading(FILE *out)
{
	fprintf(out, LIVE_ROW, "TIME", "SCHED/s", "IDLE", "WAKE/s", "LOCAL", "WAIT/TS", "W/RUN",
		"BAL/s", "PULL/s");
}

void sched_live_print_text(FILE *out, const struct sched_group *all, double at_s, double seconds)
{
	const double *cpu = all->figures.of[SECTION_CPU];
	double attempts = all->nr_levels ? 0 : NAN, pulled = attempts;
	char at[32];

	for (size_t i = 0; i < all->nr_levels; i++) {
		for (enum idle_type idle = 0; all->levels[i].nr_rows && idle < NR_IDLE_TYPES; idle++) {
			attempts += all->levels[i].figures.of[idle][LB_COUNT];
			pulled += all->levels[i].figures.of[idle][LB_GAINED];
		}
	}
	if (isnan(cpu[CPU_SCHED_COUNT])) {
		attempts = NAN;
		pulled = NAN;
	}
	snprintf(at, sizeof(at), "%.1f", at_s);
	fprintf(out, LIVE_ROW, at, text_short(cpu[CPU_SCHED_COUNT] / seconds).s,
		text_percent(cpu[CPU_GOIDLE_PCT]).s, text_short(cpu[CPU_TTWU_COUNT] / seconds).s,
		text_percent(cpu[CPU_LOCAL_PCT]).s, text_duration(cpu[CPU_WAIT_PER_SLICE]).s,
		text_percent(cpu[CPU_WAIT_PCT]).s, text_short(attempts / seconds).s,
		text_short(pulled / seconds).s);
}
