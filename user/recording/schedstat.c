// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "recording/schedstat.h"
#include "util/api.h"

const char *const cpu_field_names[NR_CPU_FIELDS] = {
	"yld_count", "array_exp", "sched_count", "sched_goidle", "ttwu_count", "ttwu_local",
	"rq_cpu_time", "run_delay", "pcount",
};

const char *const idle_type_names[NR_IDLE_TYPES] = { "busy", "idle", "newidle" };

const char *const lb_field_names[NR_LB_FIELDS] = {
	"lb_count", "lb_balanced", "lb_failed", "lb_imbalance", "lb_imbalance_load",
	"lb_imbalance_util", "lb_imbalance_task", "lb_imbalance_misfit", "lb_gained",
	"lb_hot_gained", "lb_nobusyq", "lb_nobusyg",
};

const char *const move_field_names[NR_MOVE_FIELDS] = {
	"alb_count", "alb_failed", "alb_pushed", "sbe_count", "sbe_balanced", "sbe_pushed",
	"sbf_count", "sbf_balanced", "sbf_pushed", "ttwu_wake_remote", "ttwu_move_affine",
	"ttwu_move_balance",
};

const char *const sched_place_names[NR_PLACES] = { "core", "package", "node" };

const char *const task_field_names[NR_TASK_FIELDS] = {
	"run_ns", "wait_ns", "voluntary_switches", "involuntary_switches", "migrations",
};

static void forget(uint64_t *values, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		values[i] = SCHED_UNKNOWN;
}

struct schedstat *schedstat_create(void)
{
	return xcalloc(1, sizeof(struct schedstat));
}

void sched_cpu_drop_domains(struct sched_cpu *cpu)
{
	for (size_t i = 0; i < cpu->nr_domains; i++) {
		free(cpu->domains[i].name);
		free(cpu->domains[i].mask);
	}
	free(cpu->domains);
	cpu->domains = NULL;
	cpu->nr_domains = 0;
}

void schedstat_destroy(struct schedstat *stat)
{
	if (!stat)
		return;
	for (size_t i = 0; i < stat->nr_cpus; i++)
		sched_cpu_drop_domains(&stat->cpus[i]);
	free(stat->cpus);
	free(stat->tasks);
	free(stat->wakeups);
	free(stat);
}

static int compare_cpu(const void *number, const void *cpu)
{
	return (int)*(const unsigned int *)number - (int)((const struct sched_cpu *)cpu)->cpu;
}

struct sched_cpu *schedstat_find_cpu(const struct schedstat *stat, unsigned int cpu)
{
	if (!stat->nr_cpus)
		return NULL;
	return bsearch(&cpu, stat->cpus, stat->nr_cpus, sizeof(*stat->cpus), compare_cpu);
}

struct sched_cpu *schedstat_get_cpu(struct schedstat *stat, unsigned int cpu)
{
	struct sched_cpu *at = schedstat_find_cpu(stat, cpu);

	if (at)
		return at;
	for (at = array_push(stat->cpus, stat->nr_cpus); at > stat->cpus && at[-1].cpu > cpu; at--)
		*at = at[-1];
	*at = (struct sched_cpu){ .cpu = cpu, .place = { -1, -1, -1 } };
	forget(at->values, NR_CPU_FIELDS);
	return at;
}

struct sched_domain *sched_cpu_add_domain(struct sched_cpu *cpu, const struct sched_domain *domain)
{
	struct sched_domain *added = array_push(cpu->domains, cpu->nr_domains);

	*added = *domain;
	added->name = domain->name ? xstrdup(domain->name) : NULL;
	added->mask = xstrdup(domain->mask);
	return added;
}

struct sched_domain *sched_cpu_find_domain(const struct sched_cpu *cpu,
					   const struct sched_domain *like)
{
	for (size_t i = 0; i < cpu->nr_domains; i++) {
		struct sched_domain *domain = &cpu->domains[i];

		if (domain->level == like->level && !strcmp(domain->mask, like->mask) &&
		    same_text(domain->name, like->name))
			return domain;
	}
	return NULL;
}

static uint64_t add_value(uint64_t a, uint64_t b)
{
	return a > INT64_MAX || b > INT64_MAX - a ? SCHED_UNKNOWN : a + b;
}

/* A row whose @witness is unknown was not there to be read, and takes nothing away. */
static void add_row(uint64_t *total, const uint64_t *part, size_t nr, size_t witness)
{
	if (total[witness] == SCHED_UNKNOWN)
		memcpy(total, part, nr * sizeof(*total));
	else if (part[witness] != SCHED_UNKNOWN)
		for (size_t i = 0; i < nr; i++)
			total[i] = add_value(total[i], part[i]);
}

static void add_cpu(struct sched_cpu *total, const struct sched_cpu *part)
{
	for (enum sched_place place = 0; place < NR_PLACES; place++)
		if (total->place[place] < 0)
			total->place[place] = part->place[place];
	total->partial |= part->partial;
	add_row(total->values, part->values, NR_CPU_FIELDS, CPU_PCOUNT);

	for (size_t i = 0; i < part->nr_domains; i++) {
		const struct sched_domain *domain = &part->domains[i];
		struct sched_domain *same = sched_cpu_find_domain(total, domain);

		if (!same) {
			sched_cpu_add_domain(total, domain);
			continue;
		}
		same->partial |= domain->partial;
		add_row(same->values, domain->values, NR_DOMAIN_FIELDS, LB_COUNT);
	}
}

void schedstat_add(struct schedstat *total, const struct schedstat *part)
{
	total->version = part->version;
	total->ticks = add_value(total->ticks, part->ticks);
	for (size_t i = 0; i < part->nr_cpus; i++)
		add_cpu(schedstat_get_cpu(total, part->cpus[i].cpu), &part->cpus[i]);
	for (size_t i = 0; i < part->nr_tasks; i++)
		*array_push(total->tasks, total->nr_tasks) = part->tasks[i];
	for (size_t i = 0; i < part->nr_wakeups; i++)
		*array_push(total->wakeups, total->nr_wakeups) = part->wakeups[i];
}

void schedstat_restrict(struct schedstat *stat, const struct cpulist *cpus)
{
	size_t nr = 0;

	for (size_t i = 0; i < stat->nr_cpus; i++) {
		if (cpulist_has(cpus, stat->cpus[i].cpu))
			stat->cpus[nr++] = stat->cpus[i];
		else
			sched_cpu_drop_domains(&stat->cpus[i]);
	}
	stat->nr_cpus = nr;

	nr = 0;
	for (size_t i = 0; i < stat->nr_wakeups; i++)
		if (cpulist_has(cpus, stat->wakeups[i].cpu))
			stat->wakeups[nr++] = stat->wakeups[i];
	stat->nr_wakeups = nr;
}

bool schedstat_enabled(const struct schedstat *stat)
{
	for (size_t i = 0; i < stat->nr_cpus; i++)
		if (stat->cpus[i].values[CPU_SCHED_COUNT] != SCHED_UNKNOWN)
			return true;
	return false;
}

static bool has_scheduled(const struct schedstat *stat)
{
	for (size_t i = 0; i < stat->nr_cpus; i++) {
		uint64_t count = stat->cpus[i].values[CPU_SCHED_COUNT];

		if (count && count != SCHED_UNKNOWN)
			return true;
	}
	return false;
}

void schedstat_mark_disabled(struct schedstat *stat)
{
	if (has_scheduled(stat))
		return;
	for (size_t i = 0; i < stat->nr_cpus; i++) {
		struct sched_cpu *cpu = &stat->cpus[i];

		forget(cpu->values, CPU_RQ_CPU_TIME);
		for (size_t k = 0; k < cpu->nr_domains; k++)
			forget(cpu->domains[k].values, NR_DOMAIN_FIELDS);
	}
}

static const char hex_digits[] = "0123456789abcdef";

bool sched_mask_valid(const char *mask)
{
	size_t digits = 0;

	do {
		size_t len = strspn(mask, hex_digits);

		/* Only the first word can be short. */
		if (!len || len > 8 || (digits && len != 8))
			return false;
		digits += len;
		mask += len;
	} while (*mask++ == ',');
	return !mask[-1] && digits <= SCHED_MAX_CPUS / 4;
}

struct cpulist sched_mask_cpus(const char *mask)
{
	struct cpulist cpus = {};
	unsigned int first = 0;

	for (size_t i = strlen(mask); i--;) {
		const char *digit = strchr(hex_digits, mask[i]);

		if (!digit)
			continue;
		for (unsigned int bit = 0; bit < 4; bit++)
			if ((digit - hex_digits) & (1 << bit))
				*array_push(cpus.cpus, cpus.nr) = first + bit;
		first += 4;
	}
	return cpus;
}
