// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/api.h"
#include "analysis/sched/sched_changes.h"
#include "math/api.h"
#include "util/api.h"

#define SCHED_FDR 0.01
/* A count that is below this in the mean run of both sides is too coarse to test. */
#define MIN_COUNT 10

/* Heavy probing changes how a workload is scheduled. */
static bool is_testable(const struct run *run, const void *arg __attribute__((unused)))
{
	return run->sched && run_is_timed(run, NULL) &&
	       (run->phase == PHASE_MODEL || run->phase == PHASE_BARE);
}

static struct sched_group *sum_each_run(const struct run_table *sides)
{
	struct sched_group *groups = xcalloc(sides->nr, sizeof(*groups));

	for (size_t i = 0; i < sides->nr; i++) {
		const struct run *run = run_table_run(sides, i);
		struct sched_source source;

		sched_source_init(&source, run->sched, run->wall_s);
		sched_group_init(&groups[i], &source, -1, NULL);
		sched_source_clear(&source);
	}
	return groups;
}

static bool is_whole(const struct sched_group *group)
{
	for (size_t i = 0; i < group->nr_levels; i++)
		if (group->levels[i].partial)
			return false;
	return !group->partial;
}

/* The run whose levels stand for those of its side. */
static const struct sched_group *typical(const struct run_table *sides,
					 const struct sched_group *groups, enum side side)
{
	const struct sched_group *first = side == BASE ? groups : groups + sides->runs[BASE].nr;

	for (size_t i = 0; i < sides->runs[side].nr; i++)
		if (is_whole(&first[i]) && first[i].nr_levels)
			return &first[i];
	return first;
}

/* Divide each value by the mean of the runs that have its parameters, on both sides. */
static void normalise(const struct run_table *sides, double *y)
{
	bool grouped = sides->nr_groups > 1 && !sides->covariates.cols;
	double *sum = vector_create(2 * sides->nr), *count = sum + sides->nr;

	for (size_t i = 0; i < sides->nr; i++) {
		if (isnan(y[i]))
			continue;
		sum[grouped ? sides->group[i] : 0] += y[i];
		count[grouped ? sides->group[i] : 0]++;
	}
	for (size_t i = 0; i < sides->nr; i++) {
		size_t group = grouped ? sides->group[i] : 0;

		y[i] = sum[group] > 0 ? y[i] * count[group] / sum[group] : NAN;
	}
	free(sum);
}

/* NEW over BASE in percent, if they lie @shift apart and their mean is 1. */
static double as_percent(double shift, double new_share)
{
	double base = 1 - new_share * shift, new = base + shift;

	if (base < 1e-9)
		return INFINITY;
	return new < 0 ? -100 : 100 * shift / base;
}

/* A figure is often zero on one side, so this cannot go by logarithms as the verdict does. */
static void test(struct sched_item *item, const struct run_table *sides,
		 const struct sched_group *groups)
{
	struct sched_figure figure = sched_figure(item->section, item->index);
	double *y = vector_create(sides->nr), sum[NR_SIDES] = {}, nr[NR_SIDES] = {}, new_share;
	struct estimate shift;

	for (size_t i = 0; i < sides->nr; i++) {
		enum side side = run_table_side(sides, i);

		y[i] = is_whole(&groups[i]) ? sched_item_value(item, side, &groups[i]) : NAN;
		sum[side] += isnan(y[i]) ? 0 : y[i];
		nr[side] += !isnan(y[i]);
	}
	if (nr[BASE] >= 2 && nr[NEW] >= 2) {
		item->value[BASE] = sum[BASE] / nr[BASE];
		item->value[NEW] = sum[NEW] / nr[NEW];
	}
	if (fmax(item->value[BASE], item->value[NEW]) > (figure.unit == UNIT_COUNT ? MIN_COUNT : 0)) {
		normalise(sides, y);
		shift = boots_shift_work(sides, y);
		new_share = nr[NEW] / (nr[BASE] + nr[NEW]);
		item->change.value = as_percent(shift.value, new_share);
		item->change.low = as_percent(shift.low, new_share);
		item->change.high = as_percent(shift.high, new_share);
		item->change.p = boots_count_p(sides, shift);
	}
	free(y);
}

static int by_weight(const void *a, const void *b)
{
	const struct sched_item *x = a, *y = b;
	double first = fabs(log1p(x->change.value / 100)), second = fabs(log1p(y->change.value / 100));

	return (x->section <= SECTION_MOVES) - (y->section <= SECTION_MOVES) ?:
	       (first < second) - (first > second) ?:
	       (x->change.p > y->change.p) - (x->change.p < y->change.p);
}

static void keep_significant(struct sched_changes *changes, double threshold_pct)
{
	struct sched_items *list = &changes->changed;
	double *p = vector_create(list->nr), cutoff;
	size_t nr = 0;

	for (size_t i = 0; i < list->nr; i++) {
		p[i] = list->items[i].change.p;
		changes->nr_tested += !isnan(p[i]);
	}
	cutoff = fdr_cutoff(p, list->nr, SCHED_FDR);
	for (size_t i = 0; i < list->nr; i++)
		if (p[i] <= cutoff && fabs(list->items[i].change.value) >= threshold_pct)
			list->items[nr++] = list->items[i];
	list->nr = nr;
	if (nr)
		qsort(list->items, nr, sizeof(*list->items), by_weight);
	free(p);
}

void sched_changes_find(struct sched_changes *changes, const struct recording *base,
			const struct recording *new, double threshold_pct, struct strlist *notes)
{
	enum phase phase = phase_choose(base, new, FOR_SCHED, 2, is_testable, NULL);
	struct sched_items *list = &changes->changed;
	struct sched_group *groups;
	struct run_table sides;

	*changes = (struct sched_changes){};
	if (phase == NR_PHASES)
		return;
	run_table_init(&sides, runs_where(base, phase, is_testable, NULL),
		       runs_where(new, phase, is_testable, NULL));
	groups = sum_each_run(&sides);
	sched_items_list(list, typical(&sides, groups, BASE), typical(&sides, groups, NEW));
	for (size_t i = 0; i < list->nr; i++)
		if (sched_figure(list->items[i].section, list->items[i].index).rank >= RANK_TESTED)
			test(&list->items[i], &sides, groups);
	keep_significant(changes, threshold_pct);

	for (size_t i = 0; i < sides.nr; i++) {
		changes->enabled[run_table_side(&sides, i)] |=
			schedstat_enabled(run_table_run(&sides, i)->sched);
		sched_group_clear(&groups[i]);
	}
	if (notes && changes->enabled[BASE] != changes->enabled[NEW])
		strlist_addf(notes,
			     "Only %s had the scheduler's statistics on, and paid for them at each context switch. Record both sides with --sched, or neither.",
			     changes->enabled[BASE] ? "BASE" : "NEW");
	free(groups);
	run_table_clear(&sides);
}

void sched_changes_clear(struct sched_changes *changes)
{
	free(changes->changed.items);
}
