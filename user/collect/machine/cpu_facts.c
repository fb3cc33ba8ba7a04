// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "collect/machine/cpu_facts.h"
#include "collect/sysfs.h"
#include "util/alloc.h"

#define CPU_DIR "/sys/devices/system/cpu"

/* The values that one setting has, and which CPUs have each. */
struct spread {
	char *key;
	struct strlist values;
	struct cpulist *cpus;
	size_t nr;
};

struct spreads {
	struct spread *items;
	size_t nr;
};

static struct spread *spread_of(struct spreads *all, const char *key)
{
	struct spread *spread;

	for (size_t i = 0; i < all->nr; i++)
		if (!strcmp(all->items[i].key, key))
			return &all->items[i];
	spread = array_push(all->items, all->nr);
	spread->key = xstrdup(key);
	return spread;
}

/* Frees @value, which may be NULL. CPUs come in ascending order. */
static void spreads_add(struct spreads *all, const char *key, unsigned int cpu, char *value)
{
	struct spread *spread;
	int i;

	if (!value)
		return;
	spread = spread_of(all, key);
	i = strlist_find(&spread->values, value);
	if (i < 0) {
		i = (int)strlist_add(&spread->values, value);
		(void)array_push(spread->cpus, spread->nr);
	}
	*array_push(spread->cpus[i].cpus, spread->cpus[i].nr) = cpu;
	free(value);
}

/* "performance", or "performance (0-3), powersave (4-7)". Clears @spread. */
static void set_spread(struct facts *facts, struct spread *spread)
{
	struct strlist parts = {};
	char *text;

	for (size_t i = 0; i < spread->nr; i++) {
		text = cpulist_format(&spread->cpus[i]);
		strlist_addf(&parts, "%s (%s)", spread->values.items[i], text);
		free(text);
		cpulist_clear(&spread->cpus[i]);
	}
	text = strlist_join(spread->nr == 1 ? &spread->values : &parts, ", ");
	facts_set(facts, spread->key, text);
	free(text);
	strlist_clear(&parts);
	strlist_clear(&spread->values);
	free(spread->cpus);
	free(spread->key);
}

static void read_caches(struct spreads *all, unsigned int cpu)
{
	static const char *const files[][2] = {
		{ "size", "size" },
		{ "ways", "ways_of_associativity" },
		{ "line", "coherency_line_size" },
	};
	struct strlist dirs = {};

	sysfs_glob(&dirs, CPU_DIR "/cpu%u/cache/index*", cpu);
	for (size_t i = 0; i < dirs.nr; i++) {
		long level = sysfs_read_long(0, "%s/level", dirs.items[i]);
		char *type = sysfs_read("%s/type", dirs.items[i]);
		char kind[2] = {}, key[64];

		if (type && strcmp(type, "Unified") != 0)
			kind[0] = (char)tolower((unsigned char)*type);
		for (size_t k = 0; k < ARRAY_SIZE(files); k++) {
			snprintf(key, sizeof(key), "cache.l%ld%s.%s", level, kind, files[k][0]);
			spreads_add(all, key, cpu, sysfs_read("%s/%s", dirs.items[i], files[k][1]));
		}
		free(type);
	}
	strlist_clear(&dirs);
}

static void read_frequency(struct spreads *all, unsigned int cpu)
{
	static const char *const files[][2] = {
		{ "cpufreq.driver", "scaling_driver" },
		{ "cpufreq.governor", "scaling_governor" },
		{ "cpufreq.min_khz", "scaling_min_freq" },
		{ "cpufreq.max_khz", "scaling_max_freq" },
		{ "cpufreq.preference", "energy_performance_preference" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		spreads_add(all, files[i][0], cpu,
			    sysfs_read(CPU_DIR "/cpu%u/cpufreq/%s", cpu, files[i][1]));
}

static void read_cpuinfo(struct spreads *all)
{
	/* x86, arm64 and powerpc. Speeds are left out: they are measured anew at each boot. */
	static const char *const fields[][2] = {
		{ "model name", "cpu.model" },
		{ "stepping", "cpu.stepping" },
		{ "microcode", "cpu.microcode" },
		{ "CPU implementer", "cpu.implementer" },
		{ "CPU part", "cpu.part" },
		{ "CPU revision", "cpu.revision" },
		{ "cpu", "cpu.model" },
		{ "revision", "cpu.revision" },
	};
	char *text = sysfs_read("/proc/cpuinfo"), *rest = text, *value;
	unsigned int cpu = 0;

	while ((value = strsep(&rest, "\n"))) {
		char *name = strsep(&value, ":");

		if (!value)
			continue;
		name[strcspn(name, "\t")] = '\0';
		value += strspn(value, " ");
		if (!strcmp(name, "processor"))
			cpu = (unsigned int)strtoul(value, NULL, 10);
		for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
			if (!strcmp(name, fields[i][0]))
				spreads_add(all, fields[i][1], cpu, xstrdup(value));
	}
	free(text);
}

/* Count the groups that @file describes by the CPUs that come first in theirs. */
static void count_groups(struct facts *facts, const char *key, const struct cpulist *online,
			 const char *file)
{
	char text[32];
	size_t nr = 0;

	for (size_t i = 0; i < online->nr; i++)
		nr += sysfs_read_long(-1, CPU_DIR "/cpu%u/topology/%s", online->cpus[i], file) ==
		      (long)online->cpus[i];
	snprintf(text, sizeof(text), "%zu", nr);
	if (nr)
		facts_set(facts, key, text);
}

static void read_turbo(struct facts *facts)
{
	long off = sysfs_read_long(-1, CPU_DIR "/intel_pstate/no_turbo");
	long on = off >= 0 ? !off : sysfs_read_long(-1, CPU_DIR "/cpufreq/boost");

	if (on >= 0)
		facts_set(facts, "cpufreq.turbo", on ? "on" : "off");
}

void cpu_facts_read(struct facts *facts)
{
	struct spreads all = {};
	struct error ignored;
	struct cpulist online;

	sysfs_online_cpus(&online, &ignored);
	read_cpuinfo(&all);
	for (size_t i = 0; i < online.nr; i++) {
		read_caches(&all, online.cpus[i]);
		read_frequency(&all, online.cpus[i]);
	}
	for (size_t i = 0; i < all.nr; i++)
		set_spread(facts, &all.items[i]);
	count_groups(facts, "cpu.cores", &online, "thread_siblings_list");
	count_groups(facts, "cpu.packages", &online, "core_siblings_list");
	read_turbo(facts);
	free(all.items);
	cpulist_clear(&online);
}
