// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/api.h"

static json_t *figures_json(enum sched_section section, const double *values, size_t nr)
{
	json_t *object = json_object();

	for (size_t i = 0; i < nr; i++)
		json_put_number(object, sched_figure(section, i).key, values[i]);
	return object;
}

static json_t *section_json(const struct sched_figures *figures, enum sched_section section)
{
	return figures_json(section, figures->of[section], sched_section_size(section));
}

static void put_cpus(json_t *object, const char *key, const struct cpulist *cpus)
{
	char *text = cpulist_format(cpus);

	json_put_text(object, key, text);
	free(text);
}

static json_t *level_json(const struct sched_level *level, bool one_cpu)
{
	json_t *object = json_pack("{s:o}", "level", json_text(level->name));

	if (one_cpu) {
		struct cpulist span = sched_mask_cpus(level->widest->mask);

		json_put_number(object, "domain", level->widest->level);
		json_put_text(object, "name", level->widest->name);
		json_put_text(object, "mask", level->widest->mask);
		put_cpus(object, "span", &span);
		cpulist_clear(&span);
	}
	json_put_number(object, "width", level->width);
	json_put(object, "rebuilt", json_boolean(level->partial));
	for (enum sched_section section = SECTION_BUSY; section < SECTION_MOVES; section++)
		json_put(object, sched_section_name(section),
			 section_json(&level->figures, section));
	return json_join(object, section_json(&level->figures, SECTION_MOVES));
}

static json_t *wakeups_json(const struct sched_group *group)
{
	if (isnan(group->figures.of[SECTION_WAKEUPS][WAKEUP_COUNT]))
		return json_null();
	return json_join(section_json(&group->figures, SECTION_WAKEUPS), json_pack("{s:o}",
		"histogram", json_array_of(i, group->nr_buckets, json_pack("{s:o s:o s:o}",
			"low_ns", json_measured(group->buckets[i].low_ns),
			"high_ns", json_measured(group->buckets[i].high_ns),
			"count", json_measured(group->buckets[i].wakeups)))));
}

static json_t *put_group(json_t *object, const struct sched_group *group, bool one_cpu)
{
	if (!one_cpu)
		put_cpus(object, "cpu_list", &group->cpus);
	json_put(object, "was_offline", json_boolean(group->partial));
	json_join(object, section_json(&group->figures, SECTION_CPU));
	json_put(object, "domains",
		 json_array_of(i, group->nr_levels, level_json(&group->levels[i], one_cpu)));
	json_put(object, sched_section_name(SECTION_WAKEUPS), wakeups_json(group));
	return object;
}

static json_t *group_json(const struct sched_report *report, size_t by, size_t index)
{
	const struct sched_group *group = &report->divisions[by].groups[index];
	json_t *object = json_pack("{s:i}", sched_division_name(by), group->id);

	for (enum sched_place place = 0; by == BY_CPU && place < NR_PLACES; place++) {
		int id = report->stat->cpus[index].place[place];

		json_put_number(object, sched_place_names[place], id < 0 ? NAN : (double)id);
	}
	return put_group(object, group, by == BY_CPU);
}

/* Takes over @array. */
static json_t *null_if_empty(json_t *array)
{
	if (json_array_size(array))
		return array;
	json_decref(array);
	return json_null();
}

/* "cpus", "cores" and so on. */
static void put_division(json_t *root, size_t division, json_t *array)
{
	json_join(root,
		  json_pack("{s+:o}", sched_division_name(division), "s", null_if_empty(array)));
}

static json_t *task_json(const struct sched_task_row *row, bool each)
{
	return json_join(json_pack("{s:o s:o* s:o*}", "comm", json_text(row->task->comm),
				   "tid", each ? json_integer(row->task->tid) : NULL,
				   "pid", each ? json_integer(row->task->pid) : NULL),
			 figures_json(SECTION_TASKS, row->figures,
				      each ? NR_TASK_FIELDS : NR_TASK_FIGURES));
}

static json_t *tasks_json(const struct sched_task_row *rows, size_t nr, bool each)
{
	return null_if_empty(json_array_of(i, nr, task_json(&rows[i], each)));
}

static json_t *source_json(const struct sched_report *report)
{
	return json_pack("{s:o s:o s:o s:o s:b s:o s:o s:o s:o}",
			 "version", json_measured(report->stat->version),
			 "source", json_text(report->rec->path),
			 "kernel",
			 json_text(facts_get(&report->rec->boots[0].facts, "kernel.release")),
			 "command", json_texts(&report->rec->recipe.command),
			 "enabled", report->enabled,
			 "runs", json_measured(report->nr_runs),
			 "jiffies", json_measured(report->jiffies),
			 "seconds", json_measured(report->seconds),
			 "nr_cpus", json_measured(report->all.cpus.nr));
}

void sched_report_print_json(FILE *out, const struct sched_report *report)
{
	json_t *root = source_json(report);

	json_put(root, "notes", json_texts(&report->notes));
	json_put(root, "all", put_group(json_object(), &report->all, false));
	for (size_t by = 0; by < NR_DIVISIONS; by++)
		put_division(root, by,
			     json_array_of(i, report->divisions[by].nr, group_json(report, by, i)));
	json_put(root, "commands", tasks_json(report->commands, report->nr_commands, false));
	json_put(root, "tasks", tasks_json(report->tasks, report->stat->nr_tasks, true));
	json_print(out, root);
}

static json_t *item_json(const struct sched_item *item)
{
	struct sched_figure figure = sched_figure(item->section, item->index);
	bool tested = !isnan(item->change.p);

	return json_pack("{s:s s:s s:o s:s s:o s:o s:o s:o* s:o* s:o*}", "name", figure.key,
		"label", figure.label,
		"level", json_text(item->section <= SECTION_MOVES ? sched_item_level(item) : NULL),
		"section", sched_section_name(item->section),
		"base", json_measured(item->value[BASE]),
		"new", json_measured(item->value[NEW]),
		"change_pct", json_measured(item->change.value),
		"incomparable", tested ? NULL : json_text(item->incomparable),
		"interval_pct", tested ? json_pair(item->change.low, item->change.high) : NULL,
		"p", tested ? json_measured(item->change.p) : NULL);
}

static json_t *items_json(const struct sched_items *list)
{
	return json_array_of(i, list->nr, item_json(&list->items[i]));
}

json_t *sched_changes_json(const struct sched_changes *changes)
{
	return changes->nr_tested ? items_json(&changes->changed) : json_null();
}

void sched_diff_print_json(FILE *out, const struct sched_diff *diff)
{
	json_t *root = json_pack("{s:o s:o s:o s:o s:o}", "base", source_json(diff->sides[BASE]),
				 "new", source_json(diff->sides[NEW]),
				 "notes", json_texts(&diff->notes),
				 "figures", items_json(&diff->all),
				 "significant", sched_changes_json(&diff->changes));

	for (size_t by = 0; by < NR_DIVISIONS; by++) {
		json_t *array = json_array();

		for (size_t i = 0; i < diff->nr_pairs; i++)
			if (diff->pairs[i].division == by)
				json_array_append_new(array, json_pack("{s:i s:o}",
						      sched_division_name(by),
						      diff->pairs[i].group->id,
						      "figures",
						      items_json(&diff->pairs[i].figures)));
		put_division(root, by, array);
	}
	json_print(out, root);
}

void sched_live_print_json(FILE *out, const struct sched_group *all, double at_s, double seconds)
{
	json_t *root = json_pack("{s:o s:o}", "at_s", json_measured(at_s),
				 "seconds", json_measured(seconds));

	json_dumpf(put_group(root, all, false), out, JSON_COMPACT);
	fputc('\n', out);
	json_decref(root);
}
