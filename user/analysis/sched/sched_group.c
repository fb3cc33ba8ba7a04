// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/sched/sched_group.h"
#include "util/api.h"

/* What the kernel can count between reading one field and the next. */
#define SLACK 1000

/*
 * CPUs differ in their number of domains, so one domain can be domain0 to some
 * of its CPUs and domain1 to the others. Its rank is the highest such number.
 */
struct mask_rank {
	const char *mask;
	unsigned int rank;
	size_t width;
};

static int by_mask(const void *a, const void *b)
{
	return strcmp(((const struct mask_rank *)a)->mask, ((const struct mask_rank *)b)->mask);
}

void sched_source_init(struct sched_source *source, const struct schedstat *stat, double seconds)
{
	struct mask_rank *ranks = NULL;
	size_t nr = 0, kept = 0;

	for (size_t i = 0; i < stat->nr_cpus; i++)
		for (size_t k = 0; k < stat->cpus[i].nr_domains; k++)
			*array_push(ranks, nr) = (struct mask_rank){
				.mask = stat->cpus[i].domains[k].mask,
				.rank = stat->cpus[i].domains[k].level,
			};
	if (nr)
		qsort(ranks, nr, sizeof(*ranks), by_mask);
	for (size_t i = 0; i < nr; i++) {
		struct cpulist span;

		if (kept && !by_mask(&ranks[kept - 1], &ranks[i])) {
			if (ranks[i].rank > ranks[kept - 1].rank)
				ranks[kept - 1].rank = ranks[i].rank;
			continue;
		}
		span = sched_mask_cpus(ranks[i].mask);
		ranks[i].width = span.nr;
		ranks[kept++] = ranks[i];
		cpulist_clear(&span);
	}
	*source = (struct sched_source){ stat, seconds, ranks, kept };
}

void sched_source_clear(struct sched_source *source)
{
	free(source->ranks);
}

static const struct mask_rank *rank_of(const struct sched_source *source, const char *mask)
{
	return bsearch(&(struct mask_rank){ .mask = mask }, source->ranks, source->nr_ranks,
		       sizeof(*source->ranks), by_mask);
}

/* Each distance between nodes has a level, and all of them are called NUMA. */
static void name_level(char *name, const struct sched_cpu *cpu, const struct sched_domain *domain,
		       unsigned int rank)
{
	unsigned int lowest = domain->level;

	if (!domain->name) {
		snprintf(name, LEVEL_NAME_LEN, "domain%u", rank);
		return;
	}
	for (size_t i = 0; i < cpu->nr_domains && !strcmp(domain->name, "NUMA"); i++)
		if (cpu->domains[i].level < lowest && same_text(cpu->domains[i].name, "NUMA"))
			lowest = cpu->domains[i].level;
	if (lowest == domain->level)
		snprintf(name, LEVEL_NAME_LEN, "%s", domain->name);
	else
		snprintf(name, LEVEL_NAME_LEN, "NUMA%u", domain->level - lowest + 1);
}

const struct sched_level *sched_group_level(const struct sched_group *group, const char *name)
{
	for (size_t i = 0; i < group->nr_levels; i++)
		if (!strcmp(group->levels[i].name, name))
			return &group->levels[i];
	return NULL;
}

static void add_domain(struct sched_group *group, const struct sched_source *source,
		       const struct sched_cpu *cpu, const struct sched_domain *domain)
{
	const struct mask_rank *rank = rank_of(source, domain->mask);
	struct sched_level *level;
	char name[LEVEL_NAME_LEN] = {};

	name_level(name, cpu, domain, rank->rank);
	level = (struct sched_level *)sched_group_level(group, name);
	if (!level) {
		level = array_push(group->levels, group->nr_levels);
		memcpy(level->name, name, sizeof(name));
		level->named = domain->name;
		sched_figures_init(&level->figures);
	}
	if (!level->widest || rank->width > level->width) {
		level->widest = domain;
		level->width = rank->width;
	}
	level->partial |= domain->partial;
	if (domain->values[LB_COUNT] == SCHED_UNKNOWN)
		return;
	for (enum sched_section section = 0; section <= SECTION_MOVES; section++)
		sched_figures_add(level->figures.of[section], &domain->values[DOMAIN_LB(section, 0)],
				  section == SECTION_MOVES ? NR_MOVE_FIELDS : NR_LB_FIELDS,
				  !level->nr_rows);
	level->nr_rows++;
}

static int by_width(const void *a, const void *b)
{
	const struct sched_level *x = a, *y = b;

	if (x->width != y->width)
		return x->width < y->width ? -1 : 1;
	return (int)x->widest->level - (int)y->widest->level ?: strcmp(x->name, y->name);
}

static void finish_levels(struct sched_group *group, const struct sched_source *source)
{
	uint64_t ticks = source->stat->ticks;

	for (size_t i = 0; i < group->nr_levels; i++) {
		struct sched_level *level = &group->levels[i];
		/* Nothing tells for how long a rebuilt domain has been counting. */
		double rows = level->partial ? NAN : (double)level->nr_rows;

		for (enum idle_type idle = 0; idle < NR_IDLE_TYPES; idle++)
			sched_derive_balance(level->figures.of[idle],
					     ticks == SCHED_UNKNOWN ? NAN : rows * (double)ticks,
					     rows * source->seconds, group->wrapped);
	}
	if (group->nr_levels)
		qsort(group->levels, group->nr_levels, sizeof(*group->levels), by_width);
}

static bool exceeds(uint64_t part, uint64_t whole)
{
	return part != SCHED_UNKNOWN && whole != SCHED_UNKNOWN && part > whole + SLACK;
}

/* Timeslices are counted in 64 bits, and each takes a call of schedule(). */
static bool has_wrapped(const uint64_t *cpu)
{
	return exceeds(cpu[CPU_SCHED_GOIDLE], cpu[CPU_SCHED_COUNT]) ||
	       exceeds(cpu[CPU_TTWU_LOCAL], cpu[CPU_TTWU_COUNT]) ||
	       (cpu[CPU_PCOUNT] > UINT32_MAX && exceeds(cpu[CPU_PCOUNT], cpu[CPU_SCHED_COUNT]));
}

static void add_cpus(struct sched_group *group, const struct sched_source *source)
{
	double *sums = group->figures.of[SECTION_CPU];
	size_t nr_rows = 0;

	for (size_t i = 0; i < group->cpus.nr; i++) {
		const struct sched_cpu *cpu = schedstat_find_cpu(source->stat, group->cpus.cpus[i]);

		group->partial |= cpu->partial;
		group->wrapped |= has_wrapped(cpu->values);
		if (cpu->values[CPU_PCOUNT] != SCHED_UNKNOWN)
			sched_figures_add(sums, cpu->values, NR_CPU_FIELDS, !nr_rows++);
		for (size_t k = 0; k < cpu->nr_domains; k++)
			add_domain(group, source, cpu, &cpu->domains[k]);
	}
	sched_derive_cpu(sums, group->wrapped);
	finish_levels(group, source);
}

static int by_start(const void *a, const void *b)
{
	uint64_t x = ((const struct wakeup_bucket *)a)->low_ns;
	uint64_t y = ((const struct wakeup_bucket *)b)->low_ns;

	return (x > y) - (x < y);
}

static void merge_buckets(struct sched_group *group, const struct schedstat *stat)
{
	struct wakeup_bucket *buckets = NULL;
	size_t nr = 0, kept = 0;

	for (size_t i = 0; i < stat->nr_wakeups; i++)
		if (stat->wakeups[i].wakeups && cpulist_has(&group->cpus, stat->wakeups[i].cpu))
			*array_push(buckets, nr) = stat->wakeups[i];
	if (nr)
		qsort(buckets, nr, sizeof(*buckets), by_start);
	for (size_t i = 0; i < nr; i++) {
		if (kept && buckets[kept - 1].low_ns == buckets[i].low_ns) {
			buckets[kept - 1].wakeups += buckets[i].wakeups;
			buckets[kept - 1].sum_ns += buckets[i].sum_ns;
		} else {
			buckets[kept++] = buckets[i];
		}
	}
	group->nr_buckets = kept;
	group->buckets = buckets;
}

/* The time of the @rank-th shortest wake-up, if those of a bucket are spread evenly. */
static double nth_wakeup(const struct sched_group *group, double rank)
{
	for (size_t i = 0; i < group->nr_buckets; i++) {
		const struct wakeup_bucket *b = &group->buckets[i];

		if (rank <= (double)b->wakeups)
			return (double)b->low_ns +
			       ((double)b->high_ns - (double)b->low_ns) * rank / (double)b->wakeups;
		rank -= (double)b->wakeups;
	}
	return NAN;
}

static void add_wakeups(struct sched_group *group, const struct schedstat *stat)
{
	double *figures = group->figures.of[SECTION_WAKEUPS];
	double count = 0, sum_ns = 0;

	if (!stat->nr_wakeups)
		return;
	merge_buckets(group, stat);
	for (size_t i = 0; i < group->nr_buckets; i++) {
		count += (double)group->buckets[i].wakeups;
		sum_ns += (double)group->buckets[i].sum_ns;
	}
	figures[WAKEUP_COUNT] = count;
	figures[WAKEUP_MEAN] = count ? sum_ns / count : NAN;
	figures[WAKEUP_P50] = nth_wakeup(group, 0.5 * count);
	figures[WAKEUP_P90] = nth_wakeup(group, 0.9 * count);
	figures[WAKEUP_P99] = nth_wakeup(group, 0.99 * count);
}

void sched_group_init(struct sched_group *group, const struct sched_source *source, int id,
		      struct cpulist *cpus)
{
	const struct schedstat *stat = source->stat;
	double *tasks = group->figures.of[SECTION_TASKS];

	*group = (struct sched_group){ .id = id };
	sched_figures_init(&group->figures);
	if (cpus) {
		group->cpus = *cpus;
		*cpus = (struct cpulist){};
	}
	for (size_t i = 0; !cpus && i < stat->nr_cpus; i++)
		cpulist_add(&group->cpus, stat->cpus[i].cpu);
	add_cpus(group, source);
	add_wakeups(group, stat);
	for (size_t i = 0; !cpus && i < stat->nr_tasks; i++) {
		sched_figures_add(tasks, stat->tasks[i].values, NR_TASK_FIELDS, !i);
		tasks[TASK_COUNT] = (double)stat->nr_tasks;
	}
}

void sched_group_clear(struct sched_group *group)
{
	cpulist_clear(&group->cpus);
	free(group->levels);
	free(group->buckets);
}
