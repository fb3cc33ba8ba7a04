// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/sched/sched_diff.h"
#include "util/api.h"

/* Lengths that differ by more than this are worth a word. */
#define SAME_LENGTH 0.1

static bool grows(const struct sched_item *item)
{
	return sched_figure(item->section, item->index).unit <= UNIT_TOTAL_NS;
}

static bool since_boot(const struct sched_diff *diff)
{
	return isnan(diff->sides[BASE]->jiffies) || isnan(diff->sides[NEW]->jiffies);
}

/* Known only of recordings. */
static bool ticks_differ(const struct sched_diff *diff)
{
	const struct recording *base = diff->sides[BASE]->rec, *new = diff->sides[NEW]->rec;
	const char *a = facts_get(&base->boots[0].facts, "config.HZ");
	const char *b = facts_get(&new->boots[0].facts, "config.HZ");

	return a && b && strcmp(a, b) != 0;
}

static const char *why_missing(const struct sched_diff *diff, const struct sched_item *item,
			       enum side side)
{
	static const char *const reasons[][NR_SIDES] = {
		{ "BASE had the statistics disabled", "NEW had the statistics disabled" },
		{ "BASE has no such level", "NEW has no such level" },
		{ "BASE's version lacks it", "NEW's version lacks it" },
		{ "BASE has no value", "NEW has no value" },
	};

	if (!diff->sides[side]->enabled && item->section <= SECTION_CPU)
		return reasons[0][side];
	if (item->section <= SECTION_MOVES && !*item->level[side])
		return reasons[1][side];
	if (item->section < SECTION_MOVES && item->index >= LB_IMBALANCE_LOAD &&
	    item->index <= LB_IMBALANCE_MISFIT)
		return reasons[2][side];
	return reasons[3][side];
}

static const char *why_incomparable(const struct sched_diff *diff, const struct sched_item *item,
				    const struct sched_group *const *groups)
{
	for (enum side side = BASE; side < NR_SIDES; side++) {
		const struct sched_level *level = sched_group_level(groups[side], item->level[side]);

		if (isnan(item->value[side]))
			return why_missing(diff, item, side);
		if (grows(item) && level && level->partial)
			return "domains were rebuilt, and lost some counts";
		if (grows(item) && groups[side]->wrapped)
			return "counters wrapped";
	}
	if (grows(item) && since_boot(diff))
		return "a side counts from its boot";
	if (sched_figure(item->section, item->index).unit == UNIT_JIFFIES && ticks_differ(diff))
		return "CONFIG_HZ differs";
	return NULL;
}

static void pair_up(struct sched_items *list, const struct sched_diff *diff,
		    const struct sched_group *base, const struct sched_group *new)
{
	const struct sched_group *const groups[NR_SIDES] = { base, new };

	sched_items_list(list, base, new);
	for (struct sched_item *item = list->items; item < list->items + list->nr; item++) {
		double *value = item->value;

		for (enum side side = BASE; side < NR_SIDES; side++)
			value[side] = sched_item_value(item, side, groups[side]) /
				      (grows(item) ? (double)diff->sides[side]->nr_runs : 1);
		item->incomparable = why_incomparable(diff, item, groups);
		if (!item->incomparable)
			item->change.value = value[NEW] == value[BASE] ? 0 :
					     100 * (value[NEW] / value[BASE] - 1);
	}
}

static bool same_cpus(const struct sched_group *a, const struct sched_group *b)
{
	return a->cpus.nr == b->cpus.nr &&
	       !memcmp(a->cpus.cpus, b->cpus.cpus, a->cpus.nr * sizeof(*a->cpus.cpus));
}

static void pair_division(struct sched_diff *diff, size_t division)
{
	const struct sched_division *base = &diff->sides[BASE]->divisions[division];
	const struct sched_division *new = &diff->sides[NEW]->divisions[division];
	bool same = base->nr == new->nr;

	for (size_t i = 0; same && i < new->nr; i++)
		same = same_cpus(&base->groups[i], &new->groups[i]);
	if (!same && base->nr && new->nr)
		strlist_addf(&diff->notes, "The sides' %ss have different CPUs, and cannot be compared.",
			     sched_division_name(division));
	for (size_t i = 0; same && i < new->nr; i++) {
		struct sched_pair *pair = array_push(diff->pairs, diff->nr_pairs);

		pair->division = division;
		pair->group = &new->groups[i];
		pair_up(&pair->figures, diff, &base->groups[i], &new->groups[i]);
	}
}

static void note_levels(struct sched_diff *diff)
{
	for (size_t i = 0; i < diff->all.nr; i++) {
		const struct sched_item *item = &diff->all.items[i];
		const struct sched_level *base, *new;

		if (item->section != SECTION_BUSY || item->index != LB_COUNT)
			continue;
		base = sched_group_level(&diff->sides[BASE]->all, item->level[BASE]);
		new = sched_group_level(&diff->sides[NEW]->all, item->level[NEW]);
		if (base && new && base->width != new->width)
			strlist_addf(&diff->notes, "Level %s spans %zu CPUs in BASE, and %zu in NEW.",
				     sched_item_level(item), base->width, new->width);
	}
}

static void take_notes(struct sched_diff *diff)
{
	const struct sched_report *base = diff->sides[BASE], *new = diff->sides[NEW];
	double runs = (double)base->nr_runs / (double)new->nr_runs;
	double length = runs * new->seconds / base->seconds;

	if (isnan(length))
		length = runs * new->jiffies / base->jiffies;
	if (fabs(length - 1) > SAME_LENGTH)
		strlist_addf(&diff->notes,
			     "NEW lasted %.2f times as %s as BASE. Unless both did the same work, compare the ratios and not the totals.",
			     length, isnan(base->seconds + new->seconds) ? "many jiffies" : "long");
	if (!base->stat->nr_wakeups != !new->stat->nr_wakeups)
		strlist_addf(&diff->notes,
			     "Only %s had its wake-ups timed by the module, and paid for that at each context switch.",
			     base->stat->nr_wakeups ? "BASE" : "NEW");
	note_levels(diff);
	sides_merge_notes(&diff->notes, &base->notes, &new->notes);
}

void sched_diff_init(struct sched_diff *diff, const struct sched_report *base,
		     const struct sched_report *new, bool restricted)
{
	*diff = (struct sched_diff){ .sides = { base, new } };
	pair_up(&diff->all, diff, &base->all, &new->all);
	if (same_cpus(&base->all, &new->all))
		for (size_t division = 0; division < NR_DIVISIONS; division++)
			pair_division(diff, division);
	else
		strlist_addf(&diff->notes,
			     "The sides have different CPUs (%zu and %zu of them), so single CPUs cannot be compared, and totals are over machines that are not alike.",
			     base->all.cpus.nr, new->all.cpus.nr);
	if (!restricted)
		sched_changes_find(&diff->changes, base->rec, new->rec, 0, NULL);
	take_notes(diff);
}

void sched_diff_clear(struct sched_diff *diff)
{
	for (size_t i = 0; i < diff->nr_pairs; i++)
		free(diff->pairs[i].figures.items);
	free(diff->pairs);
	free(diff->all.items);
	sched_changes_clear(&diff->changes);
	strlist_clear(&diff->notes);
}
