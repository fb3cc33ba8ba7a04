// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "collect/machine/cpu_facts.h"
#include "util/api.h"

#define CPU_DIR "/sys/devices/system/cpu"

/* The values that one setting has, and which CPUs have each. */
struct setting {
	char *key;
	struct strlist values;
	struct cpulist *cpus;
	size_t nr;
};

struct settings {
	struct setting *items;
	size_t nr;
};

static struct setting *setting_of(struct settings *all, const char *key)
{
	struct setting *setting;

	for (size_t i = 0; i < all->nr; i++)
		if (!strcmp(all->items[i].key, key))
			return &all->items[i];
	setting = array_push(all->items, all->nr);
	setting->key = xstrdup(key);
	return setting;
}

/* Frees @value, which may be NULL. CPUs come in ascending order. */
static void settings_add(struct settings *all, const char *key, unsigned int cpu, char *value)
{
	struct setting *setting;
	int i;

	if (!value)
		return;
	setting = setting_of(all, key);
	i = strlist_find(&setting->values, value);
	if (i < 0) {
		i = (int)strlist_add(&setting->values, value);
		(void)array_push(setting->cpus, setting->nr);
	}
	*array_push(setting->cpus[i].cpus, setting->cpus[i].nr) = cpu;
	free(value);
}

/* "performance", or "performance (0-3), powersave (4-7)". Clears @setting. */
static void set_setting(struct facts *facts, struct setting *setting)
{
	struct strlist parts = {};
	char *text;

	for (size_t i = 0; i < setting->nr; i++) {
		text = cpulist_format(&setting->cpus[i]);
		strlist_addf(&parts, "%s (%s)", setting->values.items[i], text);
		free(text);
		cpulist_clear(&setting->cpus[i]);
	}
	text = strlist_join(setting->nr == 1 ? &setting->values : &parts, ", ");
	facts_set(facts, setting->key, text);
	free(text);
	strlist_clear(&parts);
	strlist_clear(&setting->values);
	free(setting->cpus);
	free(setting->key);
}

static void read_caches(struct settings *all, unsigned int cpu)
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
			settings_add(all, key, cpu, sysfs_read("%s/%s", dirs.items[i], files[k][1]));
		}
		free(type);
	}
	strlist_clear(&dirs);
}

static void read_frequency(struct settings *all, unsigned int cpu)
{
	static const char *const files[][2] = {
		{ "cpufreq.driver", "scaling_driver" },
		{ "cpufreq.governor", "scaling_governor" },
		{ "cpufreq.min_khz", "scaling_min_freq" },
		{ "cpufreq.max_khz", "scaling_max_freq" },
		{ "cpufreq.preference", "energy_performance_preference" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		settings_add(all, files[i][0], cpu,
			    sysfs_read(CPU_DIR "/cpu%u/cpufreq/%s", cpu, files[i][1]));
}

static void read_cpuinfo(struct settings *all)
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
				settings_add(all, fields[i][1], cpu, xstrdup(value));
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
	struct settings all = {};
	struct error ignored;
	struct cpulist online;

	sysfs_online_cpus(&online, &ignored);
	read_cpuinfo(&all);
	for (size_t i = 0; i < online.nr; i++) {
		read_caches(&all, online.cpus[i]);
		read_frequency(&all, online.cpus[i]);
	}
	for (size_t i = 0; i < all.nr; i++)
		set_setting(facts, &all.items[i]);
	count_groups(facts, "cpu.cores", &online, "thread_siblings_list");
	count_groups(facts, "cpu.packages", &online, "core_siblings_list");
	read_turbo(facts);
	free(all.items);
	cpulist_clear(&online);
}
