// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/sched/sched_items.h"
#include "util/api.h"

double sched_item_value(const struct sched_item *item, enum side side,
			const struct sched_group *group)
{
	const struct sched_level *level;

	if (item->section > SECTION_MOVES)
		return group->figures.of[item->section][item->index];
	level = sched_group_level(group, item->level[side]);
	return level ? level->figures.of[item->section][item->index] : NAN;
}

const char *sched_item_level(const struct sched_item *item)
{
	const char *base = item->level[BASE], *new = item->level[NEW];

	return !*base || (*new && !strncmp(base, "domain", strlen("domain"))) ? new : base;
}

static void add_sections(struct sched_items *list, const struct sched_group *const *groups,
			 const struct sched_level *base, const struct sched_level *new)
{
	enum sched_section first = base || new ? SECTION_BUSY : SECTION_CPU;
	enum sched_section end = base || new ? SECTION_CPU : NR_SECTIONS;
	struct sched_item item = { .value = { NAN, NAN }, .change = estimate_point(NAN) };

	if (base)
		memcpy(item.level[BASE], base->name, LEVEL_NAME_LEN);
	if (new)
		memcpy(item.level[NEW], new->name, LEVEL_NAME_LEN);
	for (item.section = first; item.section < end; item.section++) {
		size_t size = sched_section_size(item.section);

		for (size_t i = 0; i < size; i++) {
			/* The CPUs' ratios lead, as they hold for any length of run. */
			item.index = item.section == SECTION_CPU ? (i + NR_CPU_FIELDS) % size : i;
			if (!isnan(sched_item_value(&item, BASE, groups[BASE])) ||
			    !isnan(sched_item_value(&item, NEW, groups[NEW])))
				*array_push(list->items, list->nr) = item;
		}
	}
}

static bool has_width(const struct sched_group *group, size_t width)
{
	for (size_t i = 0; i < group->nr_levels; i++)
		if (group->levels[i].width == width)
			return true;
	return false;
}

/*
 * Names decide where both sides have them. Otherwise levels match if they span
 * as many CPUs, or if both are the top of machines that are alike below it.
 */
static bool levels_match(const struct sched_group *base, size_t i, const struct sched_group *new,
			 size_t k)
{
	const struct sched_level *a = &base->levels[i], *b = &new->levels[k];

	if (a->named && b->named)
		return !strcmp(a->name, b->name);
	if (a->width == b->width)
		return true;
	return i == k && i + 1 == base->nr_levels && k + 1 == new->nr_levels &&
	       (!i || base->levels[i - 1].width == new->levels[k - 1].width) &&
	       !has_width(new, a->width) && !has_width(base, b->width);
}

void sched_items_list(struct sched_items *list, const struct sched_group *base,
		      const struct sched_group *new)
{
	const struct sched_group *const groups[NR_SIDES] = { base, new };
	bool *paired = xcalloc(new->nr_levels, sizeof(*paired));

	*list = (struct sched_items){};
	add_sections(list, groups, NULL, NULL);
	for (size_t i = 0; i < base->nr_levels; i++) {
		size_t k = 0;

		while (k < new->nr_levels && (paired[k] || !levels_match(base, i, new, k)))
			k++;
		if (k < new->nr_levels)
			paired[k] = true;
		add_sections(list, groups, &base->levels[i],
			     k < new->nr_levels ? &new->levels[k] : NULL);
	}
	for (size_t k = 0; k < new->nr_levels; k++)
		if (!paired[k])
			add_sections(list, groups, NULL, &new->levels[k]);
	free(paired);
}
