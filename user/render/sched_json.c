// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/sched.h"
#include "util/alloc.h"

static void put_figures(json_t *object, enum sched_section section, const double *values)
{
	for (size_t i = 0; i < sched_section_size(section); i++)
		json_put_number(object, sched_figure(section, i).key, values[i]);
}

static json_t *put_section(json_t *object, const struct sched_figures *figures,
			   enum sched_section section)
{
	json_t *inner = json_put(object, sched_section_name(section), json_object());

	put_figures(inner, section, figures->of[section]);
	return inner;
}

static void put_cpus(json_t *object, const char *key, const struct cpulist *cpus)
{
	char *text = cpulist_format(cpus);

	json_put_text(object, key, text);
	free(text);
}

static void put_level(json_t *object, const struct sched_level *level, bool one_cpu)
{
	json_put_text(object, "level", level->name);
	if (one_cpu) {
		struct cpulist span = sched_mask_cpus(level->widest->mask);

		json_put_number(object, "domain", level->widest->level);
		json_put_text(object, "name", level->widest->name);
		json_put_text(object, "mask", level->widest->mask);
		put_cpus(object, "span", &span);
		cpulist_clear(&span);
	}
	json_put_number(object, "width", (double)level->width);
	json_put(object, "rebuilt", json_boolean(level->partial));
	for (enum sched_section section = SECTION_BUSY; section < SECTION_MOVES; section++)
		put_section(object, &level->figures, section);
	put_figures(object, SECTION_MOVES, level->figures.of[SECTION_MOVES]);
}

static void put_wakeups(json_t *object, const struct sched_group *group)
{
	json_t *buckets;

	if (isnan(group->figures.of[SECTION_WAKEUPS][WAKEUP_COUNT])) {
		json_put(object, sched_section_name(SECTION_WAKEUPS), json_null());
		return;
	}
	buckets = json_put(put_section(object, &group->figures, SECTION_WAKEUPS), "histogram",
			   json_array());
	for (size_t i = 0; i < group->nr_buckets; i++) {
		json_t *bucket = json_add_object(buckets);

		json_put_number(bucket, "low_ns", (double)group->buckets[i].low_ns);
		json_put_number(bucket, "high_ns", (double)group->buckets[i].high_ns);
		json_put_number(bucket, "count", (double)group->buckets[i].wakeups);
	}
}

static void put_group(json_t *object, const struct sched_group *group, bool one_cpu)
{
	json_t *domains;

	if (!one_cpu)
		put_cpus(object, "cpu_list", &group->cpus);
	json_put(object, "was_offline", json_boolean(group->partial));
	put_figures(object, SECTION_CPU, group->figures.of[SECTION_CPU]);
	domains = json_put(object, "domains", json_array());
	for (size_t i = 0; i < group->nr_levels; i++)
		put_level(json_add_object(domains), &group->levels[i], one_cpu);
	put_wakeups(object, group);
}

/* "cpus", "cores" and so on. */
static json_t *put_plural(json_t *root, size_t division, json_t *value)
{
	char key[16];

	snprintf(key, sizeof(key), "%ss", sched_division_name(division));
	return json_put(root, key, value);
}

static void put_division(json_t *root, const struct sched_report *report, size_t by)
{
	const struct sched_division *division = &report->divisions[by];
	json_t *array = put_plural(root, by, division->nr ? json_array() : json_null());

	for (size_t i = 0; i < division->nr; i++) {
		json_t *object = json_add_object(array);

		json_put_number(object, sched_division_name(by), division->groups[i].id);
		for (enum sched_place place = 0; by == BY_CPU && place < NR_PLACES; place++) {
			int id = report->stat->cpus[i].place[place];

			json_put_number(object, sched_place_names[place], id < 0 ? NAN : (double)id);
		}
		put_group(object, &division->groups[i], by == BY_CPU);
	}
}

static json_t *tasks_json(const struct sched_task_row *rows, size_t nr, bool each)
{
	json_t *array = nr ? json_array() : json_null();

	for (size_t i = 0; i < nr; i++) {
		json_t *object = json_add_object(array);

		json_put_text(object, "comm", rows[i].task->comm);
		if (each) {
			json_put_number(object, "tid", rows[i].task->tid);
			json_put_number(object, "pid", rows[i].task->pid);
		}
		for (size_t k = 0; k < (each ? NR_TASK_FIELDS : NR_TASK_FIGURES); k++)
			json_put_number(object, sched_figure(SECTION_TASKS, k).key, rows[i].figures[k]);
	}
	return array;
}

static json_t *source_json(const struct sched_report *report)
{
	json_t *object = json_object();

	json_put_number(object, "version", report->stat->version);
	json_put_text(object, "source", report->rec->path);
	json_put_text(object, "kernel", facts_get(&report->rec->boots[0].facts, "kernel.release"));
	json_put(object, "command", json_texts(&report->rec->recipe.command));
	json_put(object, "enabled", json_boolean(report->enabled));
	json_put_number(object, "runs", (double)report->nr_runs);
	json_put_number(object, "jiffies", report->jiffies);
	json_put_number(object, "seconds", report->seconds);
	json_put_number(object, "nr_cpus", (double)report->all.cpus.nr);
	return object;
}

void sched_report_print_json(FILE *out, const struct sched_report *report)
{
	json_t *root = source_json(report);

	json_put(root, "notes", json_texts(&report->notes));
	put_group(json_put(root, "all", json_object()), &report->all, false);
	for (size_t division = 0; division < NR_DIVISIONS; division++)
		put_division(root, report, division);
	json_put(root, "commands", tasks_json(report->commands, report->nr_commands, false));
	json_put(root, "tasks", tasks_json(report->tasks, report->stat->nr_tasks, true));
	json_print(out, root);
}

static json_t *items_json(const struct sched_items *list)
{
	json_t *array = json_array();

	for (const struct sched_item *item = list->items; item < list->items + list->nr; item++) {
		struct sched_figure figure = sched_figure(item->section, item->index);
		json_t *object = json_add_object(array);

		json_put_text(object, "name", figure.key);
		json_put_text(object, "label", figure.label);
		json_put_text(object, "level", item->section <= SECTION_MOVES ?
					       sched_item_level(item) : NULL);
		json_put_text(object, "section", sched_section_name(item->section));
		json_put_number(object, "base", item->value[BASE]);
		json_put_number(object, "new", item->value[NEW]);
		json_put_number(object, "change_pct", item->change.value);
		if (isnan(item->change.p)) {
			json_put_text(object, "incomparable", item->incomparable);
			continue;
		}
		json_put(object, "interval_pct", json_pair(item->change.low, item->change.high));
		json_put_number(object, "p", item->change.p);
	}
	return array;
}

json_t *sched_changes_json(const struct sched_changes *changes)
{
	return changes->nr_tested ? items_json(&changes->changed) : json_null();
}

void sched_diff_print_json(FILE *out, const struct sched_diff *diff)
{
	json_t *root = json_object();

	json_put(root, "base", source_json(diff->sides[BASE]));
	json_put(root, "new", source_json(diff->sides[NEW]));
	json_put(root, "notes", json_texts(&diff->notes));
	json_put(root, "figures", items_json(&diff->all));
	json_put(root, "significant", sched_changes_json(&diff->changes));
	for (size_t division = 0; division < NR_DIVISIONS; division++) {
		json_t *array = NULL;

		for (size_t i = 0; i < diff->nr_pairs; i++) {
			const struct sched_pair *pair = &diff->pairs[i];
			json_t *object;

			if (pair->division != division)
				continue;
			array = array ?: json_array();
			object = json_add_object(array);
			json_put_number(object, sched_division_name(division), pair->group->id);
			json_put(object, "figures", items_json(&pair->figures));
		}
		put_plural(root, division, array ?: json_null());
	}
	json_print(out, root);
}

void sched_live_print_json(FILE *out, const struct sched_group *all, double at_s, double seconds)
{
	json_t *root = json_object();

	json_put_number(root, "at_s", at_s);
	json_put_number(root, "seconds", seconds);
	put_group(root, all, false);
	json_dumpf(root, out, JSON_COMPACT);
	fputc('\n', out);
	json_decref(root);
}
