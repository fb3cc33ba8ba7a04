// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "collect/api.h"
#include "collect/pmu/event_names.h"
#include "collect/pmu/pmu.h"

/* Returns false if the PMU in @dir is no core PMU, or has no CPU online. */
static bool read_core_type(const char *dir, const struct cpulist *online, struct core_type *type)
{
	/* Other PMUs have a "cpumask" instead. */
	struct cpulist cpus = sysfs_read_cpus("%s/cpus", dir);
	long pmu = sysfs_read_long(-1, "%s/type", dir);
	size_t i = 0;
	bool found;

	while (i < cpus.nr && !cpulist_has(online, cpus.cpus[i]))
		i++;
	found = pmu >= 0 && i < cpus.nr;
	if (found)
		*type = (struct core_type){ cpulist_format(&cpus), (uint32_t)pmu, cpus.cpus[i], NULL };
	cpulist_clear(&cpus);
	return found;
}

int core_types_read(struct core_types *types, const struct event_prober *prober, struct error *err)
{
	struct strlist dirs = {};
	struct core_type type;
	struct cpulist online;
	int ret = sysfs_online_cpus(&online, err);

	*types = (struct core_types){};
	if (ret)
		return ret;
	sysfs_glob(&dirs, "/sys/bus/event_source/devices/*");
	for (size_t i = 0; !ret && i < dirs.nr; i++) {
		if (!read_core_type(dirs.items[i], &online, &type))
			continue;
		if (types->nr < MAX_CORE_TYPES) {
			types->items[types->nr++] = type;
		} else {
			free(type.cpus);
			ret = error_set(err, -E2BIG, "events need at most %d types of core online",
					MAX_CORE_TYPES);
		}
	}
	if (ret || types->nr < 2) {
		core_types_clear(types);
		types->items[types->nr++] = (struct core_type){ NULL, ANY_PMU, online.cpus[0], NULL };
	}
	for (size_t i = 0; i < types->nr; i++)
		types->items[i].prober = prober;
	strlist_clear(&dirs);
	cpulist_clear(&online);
	return ret;
}

void core_types_clear(struct core_types *types)
{
	for (size_t i = 0; i < types->nr; i++)
		free(types->items[i].cpus);
	*types = (struct core_types){};
}

static bool lists_event(const char *dir, uint64_t number)
{
	struct strlist files = {};
	bool found = false;

	sysfs_glob(&files, "%s/*", dir);
	for (size_t i = 0; !found && i < files.nr; i++) {
		char *text = sysfs_read("%s", files.items[i]);
		const char *value = text ? strchr(text, '=') : NULL;

		found = value && strtoull(value + 1, NULL, 0) == number;
		free(text);
	}
	strlist_clear(&files);
	return found;
}

/*
 * Arm's PMUs take any number. Of the common events, 0x01 to 0x3f, sysfs lists
 * those that PMCEID says are implemented.
 */
bool pmu_lacks_event(const struct event_code *code, const struct core_type *type)
{
	struct strlist found = {};
	bool lacks = false;

	if (code->type < PERF_TYPE_RAW || !code->config || code->config > 0x3f)
		return false;
	sysfs_glob(&found, "/sys/bus/event_source/devices/armv[89]_*/events/cpu_cycles");
	for (size_t i = 0; i < found.nr; i++) {
		char *dir = found.items[i];

		dir[strlen(dir) - strlen("/cpu_cycles")] = '\0';
		if (type->pmu == ANY_PMU || sysfs_read_long(-1, "%s/../type", dir) == type->pmu)
			lacks |= !lists_event(dir, code->config);
	}
	strlist_clear(&found);
	return lacks;
}

struct perf_event_attr pmu_pinned_attr(const struct event_code *code)
{
	return (struct perf_event_attr){
		.size = sizeof(struct perf_event_attr),
		.type = code->type,
		.config = code->config,
		.config1 = code->config1,
		.config2 = code->config2,
		.pinned = 1,
		.exclude_guest = 1,
	};
}

static int open_pinned(const struct event_code *code, unsigned int cpu)
{
	struct perf_event_attr attr = pmu_pinned_attr(code);
	long fd = syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : (int)fd;
}

static int try_with_perf(const struct event_code *codes, size_t nr, unsigned int cpu)
{
	int fds[MAX_RUN_EVENTS], ret = 0;
	size_t nr_open = 0;
	uint64_t count;

	while (!ret && nr_open < nr) {
		int fd = open_pinned(&codes[nr_open], cpu);

		if (fd < 0)
			ret = fd;
		else
			fds[nr_open++] = fd;
	}
	/* A pinned event that found no counter opens all the same, and reads as end of file. */
	for (size_t i = 0; !ret && i < nr_open; i++)
		if (read(fds[i], &count, sizeof(count)) != sizeof(count))
			ret = -ENOSPC;
	while (nr_open)
		close(fds[--nr_open]);
	return ret;
}

int (*pmu_try)(const struct event_code *codes, size_t nr, unsigned int cpu) = try_with_perf;

int core_type_try(const struct core_type *type, const struct event_code *codes, size_t nr)
{
	const struct event_prober *prober = type->prober;
	double read_ns;

	return prober ? prober->try(prober->data, codes, nr, type->first_cpu, &read_ns) :
			pmu_try(codes, nr, type->first_cpu);
}

double core_type_read_ns(const struct core_type *type, const struct event_code *code)
{
	double read_ns = NAN;

	if (type->prober)
		type->prober->try(type->prober->data, code, 1, type->first_cpu, &read_ns);
	return read_ns;
}
