// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "recording/schedstat_delta.h"

/* The kernel does not stop its counters for a reader, so related ones can be a little apart. */
#define SLACK 1000

/* Between two values of a counter that may have 32 bits. */
static uint64_t gain(uint64_t before, uint64_t after)
{
	if (before == SCHED_UNKNOWN || after == SCHED_UNKNOWN)
		return SCHED_UNKNOWN;
	if (after >= before)
		return after - before;
	return before <= UINT32_MAX ? (uint32_t)(after - before) : SCHED_UNKNOWN;
}

/* A counter that wrapped falls from near the top to near the bottom. Any other was reset. */
static bool fell(uint64_t before, uint64_t after)
{
	return after < before && gain(before, after) > INT32_MAX;
}

static bool cpu_fell(const uint64_t *before, const uint64_t *after)
{
	return after[CPU_RQ_CPU_TIME] < before[CPU_RQ_CPU_TIME] ||
	       after[CPU_RUN_DELAY] < before[CPU_RUN_DELAY] ||
	       fell(before[CPU_PCOUNT], after[CPU_PCOUNT]);
}

static int check_order(const struct schedstat *before, const struct schedstat *after,
		       struct error *err)
{
	bool earlier = fell(before->ticks, after->ticks);
	size_t common = 0, fallen = 0, risen = 0;

	if (before->version != after->version)
		return error_set(err, -EINVAL,
				 "they have schedstat versions %u and %u, so they are not of one boot",
				 before->version, after->version);
	for (size_t i = 0; i < after->nr_cpus; i++) {
		const struct sched_cpu *cpu = &after->cpus[i];
		const struct sched_cpu *old = schedstat_find_cpu(before, cpu->cpu);

		common += old != NULL;
		fallen += old && cpu_fell(old->values, cpu->values);
		risen += old && cpu_fell(cpu->values, old->values);
	}
	if (!common)
		return error_set(err, -EINVAL, "they have no CPU in common");
	if (!risen && (earlier || (fallen && after->ticks <= before->ticks)))
		return error_set(err, -EINVAL,
				 "the second is older than the first: before and after are swapped, or the machine was rebooted between them");
	if (earlier || fallen)
		return error_set(err, -EINVAL,
				 "the timestamp and the CPUs' times do not all go forward, so the machine was rebooted between them, or they are of two machines");
	return 0;
}

/* An imbalance is a sum of loads, and can gain any amount. */
static bool was_reset(const struct sched_domain *before, const struct sched_domain *after)
{
	for (size_t i = 0; i < NR_DOMAIN_FIELDS; i++) {
		bool imbalance = i < DOMAIN_MOVE(0) && i % NR_LB_FIELDS >= LB_IMBALANCE &&
				 i % NR_LB_FIELDS <= LB_IMBALANCE_MISFIT;

		if (!imbalance && before->values[i] != SCHED_UNKNOWN &&
		    fell(before->values[i], after->values[i]))
			return true;
	}
	return false;
}

/* Could @domain have counted this much, in the time in which @cpu gained its values? */
static bool is_plausible(const struct sched_cpu *cpu, const struct sched_domain *domain)
{
	uint64_t schedules = cpu->values[CPU_SCHED_COUNT];

	return schedules != SCHED_UNKNOWN &&
	       domain->values[DOMAIN_LB(IDLE_NEWIDLE, LB_COUNT)] / 2 <= schedules + SLACK;
}

/* A domain that was rebuilt started from zero, so all that it has now is new. */
static void step_domain(struct sched_cpu *step, const struct sched_domain *before,
			const struct sched_domain *after, bool hotplug)
{
	struct sched_domain *domain = sched_cpu_add_domain(step, after);
	bool rebuilt = !before || was_reset(before, after);

	domain->partial = rebuilt || hotplug;
	if (!rebuilt)
		for (size_t i = 0; i < NR_DOMAIN_FIELDS; i++)
			domain->values[i] = gain(before->values[i], after->values[i]);
	else if (!is_plausible(step, after))
		for (size_t i = 0; i < NR_DOMAIN_FIELDS; i++)
			domain->values[i] = SCHED_UNKNOWN;
}

/* A CPU's own counters outlast its time offline. */
static void step_cpu(struct sched_cpu *step, const struct sched_cpu *before,
		     const struct sched_cpu *after, bool hotplug)
{
	step->partial = !before || after->partial;
	for (enum sched_place place = 0; place < NR_PLACES; place++)
		step->place[place] = after->place[place];
	for (size_t i = 0; before && i < NR_CPU_FIELDS; i++)
		step->values[i] = gain(before->values[i], after->values[i]);
	for (size_t i = 0; i < after->nr_domains; i++)
		step_domain(step, before ? sched_cpu_find_domain(before, &after->domains[i]) : NULL,
			    &after->domains[i], hotplug);
}

/* What a domain gained before it vanished is lost, and the total has to say so. */
static void note_vanished(struct sched_cpu *step, const struct sched_cpu *before)
{
	for (size_t i = 0; i < before->nr_domains; i++) {
		struct sched_domain *domain;

		if (sched_cpu_find_domain(step, &before->domains[i]))
			continue;
		domain = sched_cpu_add_domain(step, &before->domains[i]);
		domain->partial = true;
		for (size_t k = 0; k < NR_DOMAIN_FIELDS; k++)
			domain->values[k] = SCHED_UNKNOWN;
	}
}

int schedstat_step(const struct schedstat *before, struct schedstat *after,
		   struct schedstat **stepp, struct error *err)
{
	int ret = check_order(before, after, err);
	struct schedstat *step;
	bool hotplug = false;

	if (ret)
		return ret;
	step = schedstat_create();
	step->version = after->version;
	step->ticks = gain(before->ticks, after->ticks);
	for (size_t i = 0; i < after->nr_cpus; i++)
		hotplug |= after->cpus[i].partial;
	for (size_t i = 0; i < after->nr_cpus; i++) {
		const struct sched_cpu *cpu = &after->cpus[i];

		step_cpu(schedstat_get_cpu(step, cpu->cpu), schedstat_find_cpu(before, cpu->cpu), cpu,
			 hotplug);
	}

	for (size_t i = 0; i < before->nr_cpus; i++) {
		const struct sched_cpu *old = &before->cpus[i];
		struct sched_cpu *cpu = schedstat_get_cpu(step, old->cpu), *kept;

		note_vanished(cpu, old);
		if (schedstat_find_cpu(after, old->cpu))
			continue;
		cpu->partial = true;
		kept = schedstat_get_cpu(after, old->cpu);
		*kept = *old;
		kept->domains = NULL;
		kept->nr_domains = 0;
		for (enum sched_place place = 0; place < NR_PLACES; place++)
			cpu->place[place] = old->place[place];
	}
	*stepp = step;
	return 0;
}
