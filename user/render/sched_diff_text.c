// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/sched.h"
#include "util/alloc.h"

#define LABEL_COLUMNS 38

char *sched_label(const char *level, enum sched_section section, size_t index)
{
	struct sched_figure figure = sched_figure(section, index);
	const char *label = *figure.label == '(' ? figure.key : figure.label;

	if (section < SECTION_MOVES)
		return xasprintf("%s %s: %s", level, sched_section_name(section), label);
	return section == SECTION_MOVES ? xasprintf("%s: %s", level, label) : xstrdup(label);
}

char *sched_item_label(const struct sched_item *item)
{
	return sched_label(sched_item_level(item), item->section, item->index);
}

struct text_number sched_change(double pct)
{
	return isinf(pct) ? (struct text_number){ "+inf" } : text_change(pct);
}

/* The reason why a figure cannot be compared is given once, under a number. */
static void print_item(FILE *out, const struct sched_item *item, struct strlist *reasons)
{
	enum sched_unit unit = sched_figure(item->section, item->index).unit;
	struct text_number change = sched_change(item->change.value);
	char *label = sched_item_label(item);

	if (item->incomparable) {
		if (strlist_find(reasons, item->incomparable) < 0)
			strlist_add(reasons, item->incomparable);
		snprintf(change.s, sizeof(change.s), "n/a [%d]",
			 strlist_find(reasons, item->incomparable) + 1);
	}
	text_print_name(out, "  ", label, LABEL_COLUMNS);
	fprintf(out, " %11s %11s %7s\n", sched_format(unit, item->value[BASE]).s,
		sched_format(unit, item->value[NEW]).s, change.s);
	free(label);
}

static void print_items(FILE *out, const struct sched_items *list, enum sched_rank rank,
			struct strlist *reasons)
{
	const char *level = "";

	fprintf(out, "  %*s %11s %11s %7s\n", LABEL_COLUMNS, "", "BASE", "NEW", "CHANGE");
	for (const struct sched_item *item = list->items; item < list->items + list->nr; item++) {
		if (sched_figure(item->section, item->index).rank < rank)
			continue;
		if (strcmp(level, sched_item_level(item)) != 0)
			fputc('\n', out);
		level = sched_item_level(item);
		print_item(out, item, reasons);
	}
}

static void print_reasons(FILE *out, struct strlist *reasons)
{
	if (reasons->nr)
		fputc('\n', out);
	for (size_t i = 0; i < reasons->nr; i++)
		fprintf(out, "  [%zu] Cannot be compared: %s.\n", i + 1, reasons->items[i]);
	strlist_clear(reasons);
}

void sched_changes_print_text(FILE *out, const struct sched_changes *changes, size_t limit)
{
	const struct sched_items *list = &changes->changed;

	if (!changes->nr_tested)
		return;
	fputc('\n', out);
	if (!list->nr) {
		text_wrap(out, "Scheduler: ", "none of %zu figures changed significantly%s.",
			  changes->nr_tested,
			  changes->enabled[BASE] || changes->enabled[NEW] ? "" :
			  "; 'record --sched' gives more");
		return;
	}
	fputs("Scheduler figures that changed, in a mean run:\n", out);
	for (size_t i = 0; i < list->nr && i < limit; i++) {
		const struct sched_item *item = &list->items[i];
		enum sched_unit unit = sched_figure(item->section, item->index).unit;
		char *label = sched_item_label(item);

		text_wrap(out, "  ", "%s", label);
		text_wrap(out, "      ", "%s -> %s, %s (%s to %s)",
			  sched_format(unit, item->value[BASE]).s, sched_format(unit, item->value[NEW]).s,
			  sched_change(item->change.value).s, sched_change(item->change.low).s,
			  sched_change(item->change.high).s);
		free(label);
	}
	if (list->nr > limit)
		fprintf(out, "  and %zu more; 'fncost sched diff' shows them all\n", list->nr - limit);
}

void sched_diff_print_text(FILE *out, const struct sched_diff *diff, bool verbose)
{
	struct strlist reasons = {};

	sched_print_source(out, "BASE  ", diff->sides[BASE]);
	sched_print_source(out, "NEW   ", diff->sides[NEW]);
	fputc('\n', out);
	if (diff->sides[BASE]->nr_runs + diff->sides[NEW]->nr_runs > 2)
		fputs("In a mean run:\n", out);
	print_items(out, &diff->all, RANK_SUMMARY, &reasons);
	print_reasons(out, &reasons);
	sched_changes_print_text(out, &diff->changes, SIZE_MAX);
	sched_print_notes(out, &diff->notes);
	if (!verbose)
		return;

	fputs("\n== all CPUs\n", out);
	print_items(out, &diff->all, RANK_DETAIL, &reasons);
	print_reasons(out, &reasons);
	for (size_t i = 0; i < diff->nr_pairs; i++) {
		const struct sched_pair *pair = &diff->pairs[i];

		if (sched_division_is_trivial(diff->sides[NEW], pair->division))
			continue;
		sched_print_group_title(out, pair->division, pair->group);
		print_items(out, &pair->figures, RANK_DETAIL, &reasons);
		print_reasons(out, &reasons);
	}
}
