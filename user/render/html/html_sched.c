// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "render/html/html_maps.h"
#include "render/html/html_pages.h"
#include "render/sched.h"
#include "util/alloc.h"

static number_format format_of(enum sched_section section, size_t index)
{
	switch (sched_figure(section, index).unit) {
	case UNIT_TOTAL_NS:
	case UNIT_NS:
		return text_duration;
	case UNIT_PERCENT:
		return text_percent;
	default:
		return text_short;
	}
}

/* Whether a figure has a row in the heat maps. */
static bool is_mapped(enum sched_section section, size_t index)
{
	if (section < SECTION_MOVES)
		return index == LB_COUNT || index == LB_GAINED;
	if (section == SECTION_MOVES)
		return index == MOVE_TTWU_WAKE_REMOTE;
	return section == SECTION_CPU &&
	       (index == CPU_RQ_CPU_TIME || index == CPU_RUN_DELAY || index == CPU_TTWU_COUNT);
}

/* Each CPU's value goes in the column that is being filled. */
static void map_section(struct heat_map *map, size_t column, const char *level,
			const struct sched_figures *figures, enum sched_section section)
{
	for (size_t i = 0; i < sched_section_size(section); i++) {
		char *name;

		if (!is_mapped(section, i))
			continue;
		name = sched_label(level, section, i);
		heat_map_row(map, name, format_of(section, i))[column] = figures->of[section][i];
		free(name);
	}
}

static void print_heat(FILE *out, const struct sched_report *report)
{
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

static void print_wakeups(FILE *out, const struct sched_group *all)
{
	struct plot plot = {
		.title = "Wake-up to running",
		.caption = "A bar for each power of two.",
		.x = { "latency", .unit = AXIS_NS, .log = true },
		.y = { "wake-ups", .unit = AXIS_WHOLE }, .wide = true,
	};
	double counts[64] = {};

	for (size_t i = 0; i < all->nr_buckets; i++)
		counts[63 - __builtin_clzll(all->buckets[i].low_ns | 1)] +=
			(double)all->buckets[i].wakeups;
	for (int power = 0; power < 64; power++)
		if (counts[power])
			plot_box(&plot, INK_PLAIN, ldexp(1.04, power), 0, ldexp(1.92, power),
				 counts[power],
				 "from %s: %s", text_duration(ldexp(1, power)).s,
				 text_count(counts[power]).s);
	plot_print(out, &plot);
}

static void add_figure(struct html_table *t, const double *figures, enum sched_section section,
		       size_t index)
{
	struct sched_figure figure = sched_figure(section, index);
	char *column = xasprintf("%c%s", toupper(*figure.label), figure.label + 1);

	table_number(t, column, figures[index], sched_format(figure.unit, figures[index]).s);
	free(column);
}

static void print_balancing(FILE *out, const struct sched_report *report)
{
	static const size_t shown[] = {
		LB_COUNT, LB_BALANCED, LB_FAILED, LB_SUCCESS_PCT, LB_GAINED, LB_PULLED_PER_SUCCESS,
	};
	struct html_table t = table_begin(out, "Load balancing", "Summed over the CPUs.");

	for (size_t i = 0; report->enabled && i < NR_IDLE_TYPES * report->all.nr_levels; i++) {
		const struct sched_level *level = &report->all.levels[i / NR_IDLE_TYPES];
		enum sched_section idle = i % NR_IDLE_TYPES;

		table_name(&t, "Level", level->name);
		table_figure(&t, "CPUs", (double)level->width, text_count);
		table_words(&t, "When", "%s", sched_section_name(idle));
		for (size_t k = 0; k < ARRAY_SIZE(shown); k++)
			add_figure(&t, level->figures.of[idle], idle, shown[k]);
		add_figure(&t, level->figures.of[idle], idle,
			   isnan(report->seconds) ? LB_COUNT_JIFFIES : LB_INTERVAL);
		table_end_row(&t);
	}
	table_end(&t);
}

static void print_division(FILE *out, const struct sched_report *report, size_t division)
{
	static const size_t shown[] = {
		CPU_RQ_CPU_TIME, CPU_RUN_DELAY, CPU_WAIT_PCT, CPU_PCOUNT, CPU_WAIT_PER_SLICE,
		CPU_SCHED_COUNT, CPU_GOIDLE_PCT, CPU_TTWU_COUNT, CPU_LOCAL_PCT,
	};
	const char *name = division == BY_CPU ? "CPU" : sched_division_name(division);
	char *title = xasprintf("Each %s", name);
	struct html_table t = table_begin(out, title, NULL);

	for (size_t i = 0; i < report->divisions[division].nr; i++) {
		const struct sched_group *group = &report->divisions[division].groups[i];

		table_figure(&t, division == BY_CPU ? name : "Number", group->id, text_count);
		for (size_t k = 0; k < ARRAY_SIZE(shown); k++)
			add_figure(&t, group->figures.of[SECTION_CPU], SECTION_CPU, shown[k]);
		table_end_row(&t);
	}
	table_end(&t);
	free(title);
}

static void print_tasks(FILE *out, const struct sched_report *report)
{
	struct html_table t = table_begin(out, "The workload's tasks, by name", NULL);

	for (size_t i = 0; i < report->nr_commands; i++) {
		const double *figures = report->commands[i].figures;

		table_name(&t, "Command", report->commands[i].task->comm);
		table_figure(&t, "Tasks", figures[TASK_COUNT], text_count);
		table_figure(&t, "Run time", figures[TASK_RUN_NS], text_duration);
		table_figure(&t, "Wait time", figures[TASK_WAIT_NS], text_duration);
		table_figure(&t, "Sleeps", figures[TASK_VOLUNTARY], text_count);
		table_figure(&t, "Preemptions", figures[TASK_INVOLUNTARY], text_count);
		table_figure(&t, "Migrations", figures[TASK_MIGRATIONS], text_count);
		table_end_row(&t);
	}
	table_end(&t);
}

static void print_report_lead(FILE *out, const struct sched_report *report)
{
	static const size_t shown[] = {
		CPU_WAIT_PER_SLICE, CPU_RUN_PER_SLICE, CPU_GOIDLE_PCT, CPU_TTWU_COUNT,
		CPU_LOCAL_PCT,
	};
	const double *cpu = report->all.figures.of[SECTION_CPU];
	struct html_quote quote;

	html_begin(out, "sched report", TONE_PLAIN, "Tasks ran for %s, and waited %s for a CPU",
		   text_duration(cpu[CPU_RQ_CPU_TIME]).s, text_duration(cpu[CPU_RUN_DELAY]).s);
	sched_print_source(html_quote_begin(&quote), "", report);
	html_quote_end(&quote, out, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(shown); i++) {
		struct sched_figure figure = sched_figure(SECTION_CPU, shown[i]);

		html_figure(out, figure.label, sched_format(figure.unit, cpu[shown[i]]));
	}
	html_lead_end(out);
}

void sched_report_print_html(FILE *out, const struct sched_report *report, bool verbose)
{
	struct html_quote quote;

	print_report_lead(out, report);
	print_heat(out, report);
	print_wakeups(out, &report->all);
	print_balancing(out, report);
	print_tasks(out, report);
	for (size_t division = NR_DIVISIONS; division--;)
		if (!sched_division_is_trivial(report, division))
			print_division(out, report, division);
	html_notes(out, &report->notes);
	sched_report_print_text(html_quote_begin(&quote), report, verbose);
	html_quote_end(&quote, out, HTML_AS_TEXT);
	html_end(out);
}

static void print_items(FILE *out, const char *title, const struct sched_items *list, bool tested)
{
	struct html_table t = table_begin(out, title, "In a mean run.");

	for (size_t i = 0; i < list->nr; i++) {
		const struct sched_item *item = &list->items[i];
		struct sched_figure figure = sched_figure(item->section, item->index);
		char *label = sched_item_label(item);

		table_words(&t, "Figure", "%s", label);
		table_name(&t, "Field", figure.key);
		table_number(&t, "BASE", item->value[BASE],
			     sched_format(figure.unit, item->value[BASE]).s);
		table_number(&t, "NEW", item->value[NEW],
			     sched_format(figure.unit, item->value[NEW]).s);
		table_figure(&t, "Change", item->change.value, sched_change);
		if (tested)
			table_range(&t, "95% interval", item->change.low, item->change.high,
				    sched_change);
		else
			table_words(&t, "Remark", "%s", item->incomparable ?: "");
		table_end_row(&t);
		free(label);
	}
	table_end(&t);
}

void sched_changes_print_html(FILE *out, const struct sched_changes *changes)
{
	print_items(out, "Scheduler figures that changed", &changes->changed, true);
}

static void map_changes(struct heat_map *map, size_t column, const struct sched_items *list)
{
	for (size_t i = 0; i < list->nr; i++) {
		const struct sched_item *item = &list->items[i];
		char *name;

		if (!is_mapped(item->section, item->index))
			continue;
		name = sched_item_label(item);
		heat_map_row(map, name, sched_change)[column] = item->change.value;
		free(name);
	}
}

static void print_diff_heat(FILE *out, const struct sched_diff *diff)
{
	struct heat_map map = {
		.title = "CPU by domain heat map",
		.caption = "The change from BASE to NEW on each CPU. These are not tested, and small counts swing widely.",
		.column_kind = "CPU", .changes = true,
	};
	size_t column = 0;

	strlist_add(&map.columns, "all");
	for (size_t i = 0; i < diff->nr_pairs; i++)
		if (diff->pairs[i].division == BY_CPU)
			strlist_addf(&map.columns, "%d", diff->pairs[i].group->id);
	map_changes(&map, column++, &diff->all);
	for (size_t i = 0; i < diff->nr_pairs; i++)
		if (diff->pairs[i].division == BY_CPU)
			map_changes(&map, column++, &diff->pairs[i].figures);
	heat_map_print(out, &map);
}

static void print_diff_lead(FILE *out, const struct sched_diff *diff)
{
	const struct sched_changes *changes = &diff->changes;
	const double *base = diff->sides[BASE]->all.figures.of[SECTION_CPU];
	const double *new = diff->sides[NEW]->all.figures.of[SECTION_CPU];
	struct html_quote quote;

	if (changes->nr_tested) {
		html_begin(out, "sched diff", TONE_PLAIN, "%zu of %zu scheduler figures changed",
			   changes->changed.nr, changes->nr_tested);
	} else {
		html_begin(out, "sched diff", TONE_UNSURE,
			   "The wait for a timeslice went from %s to %s",
			   text_duration(base[CPU_WAIT_PER_SLICE]).s,
			   text_duration(new[CPU_WAIT_PER_SLICE]).s);
		html_element(out, "p",
			     "Nothing is tested against noise: that takes several runs on each side.");
	}
	sched_print_source(html_quote_begin(&quote), "BASE  ", diff->sides[BASE]);
	sched_print_source(quote.file, "NEW   ", diff->sides[NEW]);
	html_quote_end(&quote, out, NULL);
	html_lead_end(out);
}

void sched_diff_print_html(FILE *out, const struct sched_diff *diff, bool verbose)
{
	struct html_quote quote;

	print_diff_lead(out, diff);
	sched_changes_print_html(out, &diff->changes);
	print_diff_heat(out, diff);
	print_items(out, "Every figure", &diff->all, false);
	html_notes(out, &diff->notes);
	sched_diff_print_text(html_quote_begin(&quote), diff, verbose);
	html_quote_end(&quote, out, HTML_AS_TEXT);
	html_end(out);
}
