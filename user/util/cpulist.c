// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include "util/alloc.h"
#include "util/cpulist.h"
#include "util/order.h"

/* Twice the largest NR_CPUS of any architecture. */
#define MAX_CPUS 16384

static bool parse_cpu(const char **text, unsigned long *cpu)
{
	char *end;

	while (isspace((unsigned char)**text))
		++*text;
	if (!isdigit((unsigned char)**text))
		return false;
	*cpu = strtoul(*text, &end, 10);
	while (isspace((unsigned char)*end))
		end++;
	*text = end;
	return *cpu < MAX_CPUS;
}

static bool parse_ranges(const char *text, bool *listed)
{
	unsigned long first, last;

	do {
		if (!parse_cpu(&text, &first))
			return false;
		last = first;
		if (*text == '-') {
			text++;
			if (!parse_cpu(&text, &last) || last < first)
				return false;
		}
		while (first <= last)
			listed[first++] = true;
	} while (*text++ == ',');
	return !text[-1];
}

int cpulist_parse(struct cpulist *list, const char *text, struct error *err)
{
	bool listed[MAX_CPUS] = {};

	*list = (struct cpulist){};
	if (!parse_ranges(text, listed))
		return error_set(err, -EINVAL, "'%s' is not a list of CPUs such as 0-3,8", text);
	for (unsigned int cpu = 0; cpu < MAX_CPUS; cpu++)
		if (listed[cpu])
			*array_push(list->cpus, list->nr) = cpu;
	return 0;
}

char *cpulist_format(const struct cpulist *list)
{
	size_t size = list->nr * sizeof(",4294967295") + 1, used = 0;
	char *text = xcalloc(size, 1);

	for (size_t i = 0; i < list->nr; i++) {
		bool follows = i && list->cpus[i - 1] + 1 == list->cpus[i];
		bool goes_on = i + 1 < list->nr && list->cpus[i] + 1 == list->cpus[i + 1];
		const char *before = i ? "," : "";

		if (!follows || !goes_on)
			used += (size_t)snprintf(text + used, size - used, "%s%u",
						 follows ? "-" : before, list->cpus[i]);
	}
	return text;
}

bool cpulist_has(const struct cpulist *list, unsigned int cpu)
{
	return list->nr && bsearch(&cpu, list->cpus, list->nr, sizeof(cpu), order_u32);
}

struct cpulist cpulist_copy(const struct cpulist *list)
{
	struct cpulist copy = {};

	for (size_t i = 0; i < list->nr; i++)
		*array_push(copy.cpus, copy.nr) = list->cpus[i];
	return copy;
}

void cpulist_add(struct cpulist *list, unsigned int cpu)
{
	size_t at = list->nr;

	(void)array_push(list->cpus, list->nr);
	for (; at && list->cpus[at - 1] > cpu; at--)
		list->cpus[at] = list->cpus[at - 1];
	list->cpus[at] = cpu;
}

static void filter(struct cpulist *list, const struct cpulist *other, bool in_other)
{
	size_t nr = 0;

	for (size_t i = 0; i < list->nr; i++)
		if (cpulist_has(other, list->cpus[i]) == in_other)
			list->cpus[nr++] = list->cpus[i];
	list->nr = nr;
}

void cpulist_intersect(struct cpulist *list, const struct cpulist *other)
{
	filter(list, other, true);
}

void cpulist_subtract(struct cpulist *list, const struct cpulist *other)
{
	filter(list, other, false);
}

int cpulist_move_to(const struct cpulist *list)
{
	size_t size = CPU_ALLOC_SIZE(list->cpus[list->nr - 1] + 1);
	cpu_set_t *set = xcalloc(1, size);
	int ret;

	for (size_t i = 0; i < list->nr; i++)
		CPU_SET_S(list->cpus[i], size, set);
	ret = sched_setaffinity(0, size, set) ? -errno : 0;
	free(set);
	return ret;
}

void cpulist_clear(struct cpulist *list)
{
	free(list->cpus);
	*list = (struct cpulist){};
}
