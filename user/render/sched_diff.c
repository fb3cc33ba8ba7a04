// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/doc/api.h"
#include "render/sched.h"

static char *item_label(const struct sched_item *item)
{
	return sched_label(sched_item_level(item), item->section, item->index);
}

/* With "+inf" for a rise from zero. */
static struct text_number sched_change(double pct)
{
	return isinf(pct) ? (struct text_number){ "+inf" } : text_change(pct);
}

static void map_changes(struct heat_map *map, size_t column, const struct sched_items *list)
{
	for (size_t i = 0; i < list->nr; i++) {
		const struct sched_item *item = &list->items[i];
		char *name;

		if (!sched_is_mapped(item->section, item->index))
			continue;
		name = item_label(item);
		heat_map_row(map, name, sched_change)[column] = item->change.value;
		free(name);
	}
}

static void draw_heat(FILE *out, const void *data)
{
	const struct sched_diff *diff = data;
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

static void add_values(struct table *t, const struct sched_item *item)
{
	char *label = item_label(item);

	table_words(t, "figure", "%s", label);
	table_name(t, "field", sched_figure(item->section, item->index).key);
	table_figure(t, "BASE", item->value[BASE], sched_format(item->section, item->index));
	table_figure(t, "NEW", item->value[NEW], sched_format(item->section, item->index));
	free(label);
}

/* Text has those from @rank up. Why a figure cannot be compared is said once, under a number. */
static void add_items(struct doc *doc, const struct sched_items *list, enum sched_rank rank)
{
	struct table *t = doc_table(doc, (struct table){
		"Every figure", TITLE_ON_PAGE, "In a mean run.",
		.line = "  {figure:-38} {BASE:11} {NEW:11} {CHANGE:7}",
		.head = "  {:-38} {BASE:11} {NEW:11} {CHANGE:7}",
	});
	struct strlist reasons = {};
	const char *level = "";

	for (size_t i = 0; i < list->nr; i++) {
		const struct sched_item *item = &list->items[i];
		struct row *row = table_row(t);

		row->page_only = sched_figure(item->section, item->index).rank < rank;
		if (!row->page_only) {
			row->gap = !same_text(level, sched_item_level(item));
			level = sched_item_level(item);
		}
		add_values(t, item);
		if (!item->incomparable) {
			table_figure(t, "CHANGE", item->change.value, sched_change);
		} else if (row->page_only) {
			table_number(t, "CHANGE", NAN, "n/a: %s", item->incomparable);
		} else {
			if (strlist_find(&reasons, item->incomparable) < 0)
				strlist_add(&reasons, item->incomparable);
			table_number(t, "CHANGE", NAN, "n/a [%d]",
				     strlist_find(&reasons, item->incomparable) + 1);
		}
	}
	if (reasons.nr)
		doc_gap(doc);
	for (size_t i = 0; i < reasons.nr; i++)
		doc_literal(doc, "  [%zu] Cannot be compared: %s.", i + 1, reasons.items[i]);
	strlist_clear(&reasons);
}

void sched_add_changes(struct doc *doc, const struct sched_changes *changes, size_t limit)
{
	const struct sched_items *list = &changes->changed;
	struct table *t;

	if (!changes->nr_tested)
		return;
	doc_end_section(doc);
	if (!list->nr)
		doc_field(doc, "Scheduler: ", "none of %zu figures changed significantly%s.",
			  changes->nr_tested,
			  changes->enabled[BASE] || changes->enabled[NEW] ? "" :
			  "; 'record --sched' gives more");
	t = doc_table(doc, (struct table){
		"Scheduler figures that changed, in a mean run", .limit = limit,
	});
	for (size_t i = 0; i < list->nr && table_row(t); i++) {
		const struct estimate *change = &list->items[i].change;

		add_values(t, &list->items[i]);
		table_figure(t, "change", change->value, sched_change);
		table_range(t, "95% interval", change->low, change->high, sched_change);
		table_say(t, "  ", "{figure}");
		table_say(t, "      ", "{BASE} -> {NEW}, {change} ({95% interval})");
	}
	doc_more(doc, list->nr, limit ?: list->nr, "; 'fncost sched diff' shows them all");
}

static void add_finding(struct doc *doc, const struct sched_diff *diff)
{
	const double *base = diff->sides[BASE]->all.figures.of[SECTION_CPU];
	const double *new = diff->sides[NEW]->all.figures.of[SECTION_CPU];

	if (diff->changes.nr_tested) {
		doc_finding(doc, TONE_PLAIN, "%zu of %zu scheduler figures changed",
			    diff->changes.changed.nr, diff->changes.nr_tested);
		return;
	}
	doc_finding(doc, TONE_UNSURE, "The wait for a timeslice went from %s to %s",
		    text_duration(base[CPU_WAIT_PER_SLICE]).s,
		    text_duration(new[CPU_WAIT_PER_SLICE]).s);
	doc_paragraph(doc, "",
		      "Nothing is tested against noise: that takes several runs on each side.")
		->show = SHOW_ON_PAGE;
}

void sched_diff_print(FILE *out, const struct sched_diff *diff, enum doc_format format,
		      bool verbose)
{
	struct doc *doc = doc_create("sched diff", format), *detail;

	add_finding(doc, diff);
	sched_add_source(doc, "BASE  ", diff->sides[BASE]);
	sched_add_source(doc, "NEW   ", diff->sides[NEW]);
	doc_chart(doc, draw_heat, diff);
	doc_gap(doc);
	if (diff->sides[BASE]->nr_runs + diff->sides[NEW]->nr_runs > 2)
		doc_heading(doc, "In a mean run")->show = SHOW_IN_TEXT;
	add_items(doc, &diff->all, RANK_SUMMARY);
	sched_add_changes(doc, &diff->changes, 0);
	doc_notes(doc, &diff->notes);
	detail = sched_fold(doc, verbose);
	add_items(detail, &diff->all, RANK_DETAIL);
	for (size_t i = 0; verbose && i < diff->nr_pairs; i++) {
		const struct sched_pair *pair = &diff->pairs[i];

		if (sched_division_is_trivial(diff->sides[NEW], pair->division))
			continue;
		sched_add_group_title(detail, pair->division, pair->group);
		add_items(detail, &pair->figures, RANK_DETAIL);
	}
	doc_print(out, doc);
}
