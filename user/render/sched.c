// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/doc/api.h"
#include "render/sched.h"

#define MAX_COMMANDS 10
#define BAR "##############################"
#define NR_POWERS 64

number_format sched_format(enum sched_section section, size_t index)
{
	switch (sched_figure(section, index).unit) {
	case UNIT_COUNT:
		return text_count;
	case UNIT_TOTAL_NS:
	case UNIT_NS:
		return text_duration;
	case UNIT_PERCENT:
		return text_percent;
	default:
		return text_short;
	}
}

/* Every digit of a field, and two decimals of what is derived. */
static struct text_number in_full(enum sched_unit unit, double value)
{
	return text_figure(value, "%.*f", unit <= UNIT_NS ? 0 : 2, value);
}

char *sched_label(const char *level, enum sched_section section, size_t index)
{
	struct sched_figure figure = sched_figure(section, index);
	const char *label = *figure.label == '(' ? figure.key : figure.label;

	if (section < SECTION_MOVES)
		return xasprintf("%s %s: %s", level, sched_section_name(section), label);
	return section == SECTION_MOVES ? xasprintf("%s: %s", level, label) : xstrdup(label);
}

bool sched_is_mapped(enum sched_section section, size_t index)
{
	if (section < SECTION_MOVES)
		return index == LB_COUNT || index == LB_GAINED;
	if (section == SECTION_MOVES)
		return index == MOVE_TTWU_WAKE_REMOTE;
	return section == SECTION_CPU &&
	       (index == CPU_RQ_CPU_TIME || index == CPU_RUN_DELAY || index == CPU_TTWU_COUNT);
}

void sched_add_source(struct doc *doc, const char *label, const struct sched_report *report)
{
	const struct recording *rec = report->rec;
	const char *release = facts_get(&rec->boots[0].facts, "kernel.release");
	char *command = strlist_join(&rec->recipe.command, " "), *line;
	const char *indent = *label ? "      " : "";
	struct strlist parts = {};

	if (rec->path || *command)
		doc_field(doc, label, "%s%s%s", rec->path ?: "", rec->path && *command ? ": " : "",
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
		doc_field(doc, indent, "%s in %zu runs", line, report->nr_runs);
	else
		doc_field(doc, indent, "%s", line);
	strlist_clear(&parts);
	free(line);
	free(command);
}

/* Each total, with what is derived from it beside it. */
static void add_summary(struct doc *doc, const double *cpu)
{
	static const size_t rows[][2] = {
		{ CPU_SCHED_COUNT, CPU_GOIDLE_PCT },
		{ CPU_TTWU_COUNT, CPU_LOCAL_PCT },
		{ CPU_PCOUNT, CPU_WAIT_PER_SLICE },
		{ CPU_RQ_CPU_TIME, CPU_RUN_PER_SLICE },
		{ CPU_RUN_DELAY, CPU_WAIT_PCT },
	};

	doc_gap(doc);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		size_t total = rows[i][0], ratio = rows[i][1];

		doc_literal(doc, "  %-11s%12s    %-25s%8s", sched_figure(SECTION_CPU, total).label,
			    sched_format(SECTION_CPU, total)(cpu[total]).s,
			    sched_figure(SECTION_CPU, ratio).label,
			    sched_format(SECTION_CPU, ratio)(cpu[ratio]).s);
	}
}

/* Each CPU's value goes in the column that is being filled. */
static void map_section(struct heat_map *map, size_t column, const char *level,
			const struct sched_figures *figures, enum sched_section section)
{
	for (size_t i = 0; i < sched_section_size(section); i++) {
		char *name;

		if (!sched_is_mapped(section, i))
			continue;
		name = sched_label(level, section, i);
		heat_map_row(map, name, sched_format(section, i))[column] = figures->of[section][i];
		free(name);
	}
}

static void draw_heat(FILE *out, const void *data)
{
	const struct sched_report *report = data;
	const struct sched_division *cpus = &report->divisions[BY_CPU];
	struct heat_map map = {
		.title = report->enabled ? "CPU by domain heat map" : "Heat map of the CPUs",
		.caption = "Each row is shaded from nothing to its own largest value, so an uneven row is uneven work.",
		.column_kind = "CPU",
	};

	for (size_t i = 0; i < cpus->nr; i++)
		strlist_addf(&map.columns, "%d", cpus->groups[i].id);
	for (size_t i = 0; i < cpus->nr; i++) {
		const struct sched_group *cpu = &cpus->groups[i];

		map_section(&map, i, "", &cpu->figures, SECTION_CPU);
		for (size_t k = 0; report->enabled && k < cpu->nr_levels; k++)
			for (enum sched_section section = 0; section <= SECTION_MOVES; section++)
				map_section(&map, i, cpu->levels[k].name, &cpu->levels[k].figures,
					    section);
	}
	heat_map_print(out, &map);
}

static void add_figure(struct table *t, const double *figures, enum sched_section section,
		       size_t index)
{
	table_figure(t, sched_figure(section, index).label, figures[index],
		     sched_format(section, index));
}

static void add_balancing(struct doc *doc, const struct sched_report *report)
{
	bool timed = !isnan(report->seconds);
	struct table *t = doc_table(doc, (struct table){
		"Load balancing", TITLE_ABOVE, "Summed over the CPUs.",
		.line = timed ?
			"  {LEVEL:-8}{CPUS:5}  {WHEN:-8}{ATTEMPTS:12}{SUCCEEDED:11}{PULLING:10}{TIME APART:14}" :
			"  {LEVEL:-8}{CPUS:5}  {WHEN:-8}{ATTEMPTS:12}{SUCCEEDED:11}{PULLING:10}{JIFFIES APART:14}",
	});

	for (size_t i = 0; report->enabled && i < NR_IDLE_TYPES * report->all.nr_levels; i++) {
		const struct sched_level *level = &report->all.levels[i / NR_IDLE_TYPES];
		enum sched_section idle = i % NR_IDLE_TYPES;
		const double *lb = level->figures.of[idle];

		table_row(t)->ditto = idle ? 2 : 0;
		table_name(t, "LEVEL", level->name);
		table_figure(t, "CPUS", (double)level->width, text_count);
		table_words(t, "WHEN", "%s", idle_type_names[idle]);
		table_figure(t, "ATTEMPTS", lb[LB_COUNT], text_count);
		table_figure(t, "BALANCED", lb[LB_BALANCED], text_count);
		table_figure(t, "FAILED", lb[LB_FAILED], text_count);
		table_figure(t, "SUCCEEDED", lb[LB_SUCCESS_PCT], text_percent);
		table_figure(t, "PULLED", lb[LB_GAINED], text_count);
		table_figure(t, "PULLING", lb[LB_PULLED_PER_SUCCESS], text_short);
		if (timed)
			table_figure(t, "TIME APART", lb[LB_INTERVAL], text_duration);
		else
			table_figure(t, "JIFFIES APART", lb[LB_COUNT_JIFFIES], text_short);
	}
}

/* Adds up the wake-ups in each power of two, and returns the most that one has. */
static double count_wakeups(const struct sched_group *group, double counts[NR_POWERS])
{
	double most = 0;

	for (size_t i = 0; i < group->nr_buckets; i++) {
		int power = NR_POWERS - 1 - __builtin_clzll(group->buckets[i].low_ns | 1);

		counts[power] += (double)group->buckets[i].wakeups;
		most = fmax(most, counts[power]);
	}
	return most;
}

static void draw_wakeups(FILE *out, const void *group)
{
	struct plot plot = {
		.title = "Wake-up to running",
		.caption = "A bar for each power of two.",
		.x = { "latency", .unit = AXIS_NS, .log = true },
		.y = { "wake-ups", .unit = AXIS_WHOLE }, .wide = true,
	};
	double counts[NR_POWERS] = {};

	count_wakeups(group, counts);
	for (int power = 0; power < NR_POWERS; power++)
		if (counts[power])
			plot_box(&plot, INK_PLAIN, ldexp(1.04, power), 0, ldexp(1.92, power),
				 counts[power], "from %s: %s", text_duration(ldexp(1, power)).s,
				 text_count(counts[power]).s);
	plot_print(out, &plot);
}

static void add_histogram(struct doc *doc, const struct sched_group *group)
{
	const double *figures = group->figures.of[SECTION_WAKEUPS];
	double counts[NR_POWERS] = {}, most = count_wakeups(group, counts);
	int first = 0, last = NR_POWERS - 1;

	if (!most)
		return;
	while (!counts[first])
		first++;
	while (!counts[last])
		last--;
	doc_chart(doc, draw_wakeups, group);
	doc_gap(doc);
	doc_paragraph(doc, "", "Wake-up to running: mean %s, p50 %s, p90 %s, p99 %s",
		      text_duration(figures[WAKEUP_MEAN]).s, text_duration(figures[WAKEUP_P50]).s,
		      text_duration(figures[WAKEUP_P90]).s, text_duration(figures[WAKEUP_P99]).s);
	for (int power = first; power <= last; power++)
		doc_literal(doc, "  from %8s%13s  %.*s",
			    text_duration(power ? ldexp(1, power) : 0).s,
			    text_count(counts[power]).s,
			    (int)ceil(strlen(BAR) * counts[power] / most),
			    BAR)->show = SHOW_IN_TEXT;
}

/* @each task, or those of a name together. */
static void add_tasks(struct doc *doc, const struct sched_task_row *rows, size_t nr, bool each,
		      size_t limit)
{
	struct table *t = doc_table(doc, (struct table){
		"The workload's tasks, by name", each ? TITLE_ON_PAGE : TITLE_ABOVE, .limit = limit,
		.line = each ? "  {COMMAND:-15} {TID:7} {RUN:8} {WAIT:8} {SLEPT:9} {PREEMPT:8} {MIGRATED:9}" :
			       "  {COMMAND:-15} {TASKS:7} {RUN:8} {WAIT:8} {SLEPT:9} {PREEMPT:8} {MIGRATED:9}",
	});

	for (size_t i = 0; i < nr && table_row(t); i++) {
		const double *figures = rows[i].figures;
		double which = each ? rows[i].task->tid : figures[TASK_COUNT];

		table_name(t, "COMMAND", rows[i].task->comm);
		table_number(t, each ? "TID" : "TASKS", which, "%.0f", which);
		table_figure(t, "RUN", figures[TASK_RUN_NS], text_duration);
		table_figure(t, "WAIT", figures[TASK_WAIT_NS], text_duration);
		table_figure(t, "SLEPT", figures[TASK_VOLUNTARY], text_count);
		table_figure(t, "PREEMPT", figures[TASK_INVOLUNTARY], text_count);
		table_figure(t, "MIGRATED", figures[TASK_MIGRATIONS], text_count);
	}
	doc_more(doc, nr, limit ?: nr, "");
}

/* For the page only. */
static void add_division(struct doc *doc, const struct sched_report *report, size_t division)
{
	static const size_t shown[] = {
		CPU_RQ_CPU_TIME, CPU_RUN_DELAY, CPU_WAIT_PCT, CPU_PCOUNT, CPU_WAIT_PER_SLICE,
		CPU_SCHED_COUNT, CPU_GOIDLE_PCT, CPU_TTWU_COUNT, CPU_LOCAL_PCT,
	};
	const char *name = division == BY_CPU ? "CPU" : sched_division_name(division);
	char *title = xasprintf("Each %s", name);
	struct table *t = doc_table(doc, (struct table){ title, .title_place = TITLE_ON_PAGE });

	for (size_t i = 0; i < report->divisions[division].nr && table_row(t); i++) {
		const struct sched_group *group = &report->divisions[division].groups[i];

		table_figure(t, name, group->id, text_count);
		for (size_t k = 0; k < ARRAY_SIZE(shown); k++)
			add_figure(t, group->figures.of[SECTION_CPU], SECTION_CPU, shown[k]);
	}
	free(title);
}

static void add_section(struct doc *doc, const struct sched_figures *figures,
			enum sched_section section)
{
	for (size_t i = 0; i < sched_section_size(section); i++) {
		struct sched_figure figure = sched_figure(section, i);

		doc_literal(doc, "  %-23s%-27s%20s", figure.key, figure.label,
			    in_full(figure.unit, figures->of[section][i]).s);
	}
}

static void add_level(struct doc *doc, const struct sched_level *level, bool one_cpu)
{
	struct cpulist span = sched_mask_cpus(level->widest->mask);
	char *cpus = one_cpu ? cpulist_format(&span) : xasprintf("up to %zu", level->width);

	doc_gap(doc);
	doc_paragraph(doc, "  ", "Level %s, of %s%s%s%s:", level->name, one_cpu ? "CPUs " : "",
		      cpus, one_cpu ? "" : " CPUs", level->partial ? ", rebuilt" : "");
	doc_literal(doc, "  %-22s%16s%16s%16s", "", "busy", "idle", "newidle");
	for (size_t i = 0; i < NR_LB_FIGURES; i++) {
		struct sched_figure figure = sched_figure(SECTION_BUSY, i);

		/* Before version 17. */
		if (i >= LB_IMBALANCE_LOAD && i <= LB_IMBALANCE_MISFIT &&
		    isnan(level->figures.of[SECTION_BUSY][i]))
			continue;
		doc_literal(doc, "  %-22s %15s %15s %15s", figure.key,
			    in_full(figure.unit, level->figures.of[SECTION_BUSY][i]).s,
			    in_full(figure.unit, level->figures.of[SECTION_IDLE][i]).s,
			    in_full(figure.unit, level->figures.of[SECTION_NEWIDLE][i]).s);
	}
	add_section(doc, &level->figures, SECTION_MOVES);
	cpulist_clear(&span);
	free(cpus);
}

struct doc *sched_fold(struct doc *doc, bool verbose)
{
	struct doc *detail = doc_fold(doc, verbose, "Every field");

	doc_gap(detail);
	doc_literal(detail, "== all CPUs");
	return detail;
}

void sched_add_group_title(struct doc *doc, size_t division, const struct sched_group *group)
{
	char *cpus = cpulist_format(&group->cpus);

	doc_gap(doc);
	if (division == BY_CPU)
		doc_literal(doc, "== cpu %d", group->id);
	else
		doc_field(doc, "== ", "%s %d: CPUs %s", sched_division_name(division), group->id,
			  cpus);
	free(cpus);
}

bool sched_division_is_trivial(const struct sched_report *report, size_t division)
{
	size_t nr = report->divisions[division].nr;

	return division != BY_CPU && (nr == 1 || nr == report->all.cpus.nr);
}

static void add_group(struct doc *doc, const struct sched_report *report,
		      const struct sched_group *group)
{
	add_section(doc, &group->figures, SECTION_CPU);
	for (size_t i = 0; report->enabled && i < group->nr_levels; i++)
		add_level(doc, &group->levels[i], group->cpus.nr == 1);
}

static void add_each(struct doc *doc, const struct sched_report *report)
{
	static const size_t order[] = { PLACE_NODE, PLACE_PACKAGE, PLACE_CORE, BY_CPU };

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		const struct sched_division *division = &report->divisions[order[i]];

		for (size_t k = 0;
		     k < division->nr && !sched_division_is_trivial(report, order[i]); k++) {
			sched_add_group_title(doc, order[i], &division->groups[k]);
			add_group(doc, report, &division->groups[k]);
			add_histogram(doc, &division->groups[k]);
		}
	}
	if (!report->stat->nr_tasks)
		return;
	doc_gap(doc);
	doc_literal(doc, "== each task");
	add_tasks(doc, report->tasks, report->stat->nr_tasks, true, 0);
}

void sched_report_print(FILE *out, const struct sched_report *report, enum doc_format format,
			bool verbose)
{
	const double *cpu = report->all.figures.of[SECTION_CPU];
	struct doc *doc = doc_create("sched report", format), *detail;

	doc_finding(doc, TONE_PLAIN, "Tasks ran for %s, and waited %s for a CPU",
		    text_duration(cpu[CPU_RQ_CPU_TIME]).s, text_duration(cpu[CPU_RUN_DELAY]).s);
	sched_add_source(doc, "", report);
	add_summary(doc, cpu);
	doc_chart(doc, draw_heat, report);
	add_balancing(doc, report);
	add_histogram(doc, &report->all);
	add_tasks(doc, report->commands, report->nr_commands, false, verbose ? 0 : MAX_COMMANDS);
	for (size_t division = NR_DIVISIONS; division--;)
		if (!sched_division_is_trivial(report, division))
			add_division(doc, report, division);
	doc_notes(doc, &report->notes);
	detail = sched_fold(doc, verbose);
	add_group(detail, report, &report->all);
	if (verbose)
		add_each(detail, report);
	doc_print(out, doc);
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
		for (enum idle_type idle = 0;
		     all->levels[i].nr_rows && idle < NR_IDLE_TYPES; idle++) {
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
