// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "collect/api.h"
#include "collect/pmu/event_local.h"
#include "collect/pmu/event_names.h"
#include "collect/pmu/event_sets.h"

#define PMUS "/sys/bus/event_source/devices"

/* Emerald and Granite Rapids. */
#define XEON		"GenuineIntel-6-@(207|173|174)"
/* Zen 4 to 6. */
#define ZEN		"AuthenticAMD-@(25-@(1[6-9]|2[0-9]|3[01]|9[6-9]|1[0-9][0-9])|26-*)"
/* N1, V1, N2, V2, V3 and N3. */
#define NEOVERSE	"0x41-0xd@(0c|40|49|4f|83|84|8e)"

/* What the sets need and sysfs lacks, with the codes of the kernel's tools/perf/pmu-events. */
static const struct {
	const char *cpus;
	const char *name;
	uint64_t config;
} known[] = {
	{ XEON, "MEM_LOAD_L3_HIT_RETIRED:XSNP_FWD", 0x04d2 },
	{ XEON, "MEM_LOAD_L3_MISS_RETIRED:REMOTE_HITM", 0x04d3 },
	{ XEON, "MEM_LOAD_L3_MISS_RETIRED:REMOTE_DRAM", 0x02d3 },
	{ XEON, "MACHINE_CLEARS:MEMORY_ORDERING", 0x02c3 },
	{ ZEN, ZEN_FILLS "NEAR_CACHE_NEAR_FAR", 0x0443 },
	{ ZEN, ZEN_FILLS "DRAM_IO_NEAR", 0x0843 },
	{ ZEN, ZEN_FILLS "FAR_CACHE_NEAR_FAR", 0x1043 },
	{ ZEN, ZEN_FILLS "DRAM_IO_FAR", 0x4043 },
	{ NEOVERSE, "L1D_CACHE_INVAL", 0x48 },
	{ NEOVERSE, "L2D_CACHE_INVAL", 0x58 },
};

/* The first CPU's vendor, family and model, or its implementer and part. For free(). */
static char *identify_cpu(void)
{
	static const char *const fields[] = {
		"vendor_id\t", "cpu family\t", "model\t", "CPU implementer\t", "CPU part\t",
	};
	char *text = sysfs_read("/proc/cpuinfo"), *id;
	struct strlist parts = {};

	for (size_t i = 0; text && i < ARRAY_SIZE(fields); i++) {
		const char *value = strstr(text, fields[i]);

		value = value ? strstr(value, ": ") : NULL;
		if (value)
			strlist_addf(&parts, "%.*s", (int)strcspn(value + 2, "\n"), value + 2);
	}
	id = strlist_join(&parts, "-");
	strlist_clear(&parts);
	free(text);
	return id;
}

static bool is_this_cpu(const char *pattern)
{
	char *id = identify_cpu();
	bool found = !fnmatch(pattern, id, FNM_EXTMATCH);

	free(id);
	return found;
}

/* @format is as "config:0-7,32-35", and says where the bits of @value go. */
static bool place_bits(struct event_code *code, const char *format, uint64_t value)
{
	uint64_t *word = !strncmp(format, "config:", 7) ? &code->config :
			 !strncmp(format, "config1:", 8) ? &code->config1 :
			 !strncmp(format, "config2:", 8) ? &code->config2 : NULL;
	struct cpulist bits;
	struct error ignored;

	if (!word || cpulist_parse(&bits, strchr(format, ':') + 1, &ignored))
		return false;
	for (size_t i = 0; i < bits.nr && bits.cpus[i] < 64; i++, value >>= 1)
		*word |= (value & 1) << bits.cpus[i];
	cpulist_clear(&bits);
	return !value;
}

/* An alias is a list of terms such as "event=0x3c,umask=0x01,edge". */
static bool encode_alias(const char *pmu_dir, const char *alias, struct event_code *code)
{
	char *text = sysfs_read("%s", alias), *rest = text, *value;
	bool ok = text;

	*code = (struct event_code){ .type = (uint32_t)sysfs_read_long(-1, "%s/type", pmu_dir) };
	while (ok && (value = strsep(&rest, ","))) {
		char *format = sysfs_read("%s/format/%s", pmu_dir, strsep(&value, "=")), *end = "";

		ok = format && place_bits(code, format, value ? strtoull(value, &end, 0) : 1) && !*end;
		free(format);
	}
	free(text);
	return ok;
}

/* The paths of the core PMUs' aliases. Those with a dot are their scales and units. */
static void list_aliases(struct strlist *paths, uint32_t pmu)
{
	struct strlist dirs = {};

	sysfs_glob(&dirs, PMUS "/*");
	for (size_t i = 0; i < dirs.nr; i++) {
		const char *dir = dirs.items[i];

		if ((!strcmp(dir, PMUS "/cpu") || sysfs_exists("%s/cpus", dir)) &&
		    (pmu == ANY_PMU || sysfs_read_long(-1, "%s/type", dir) == pmu))
			sysfs_glob(paths, "%s/events/*", dir);
	}
	strlist_clear(&dirs);
}

static bool find_alias(const char *name, uint32_t pmu, struct event_code *code)
{
	struct strlist paths = {};
	bool found = false;

	list_aliases(&paths, pmu);
	for (size_t i = 0; !found && i < paths.nr; i++) {
		const char *path = paths.items[i];
		char *pmu_dir = xstrndup(path, (size_t)(strstr(path, "/events/") - path));

		found = !strcasecmp(strrchr(path, '/') + 1, name) && encode_alias(pmu_dir, path, code);
		free(pmu_dir);
	}
	strlist_clear(&paths);
	return found;
}

bool event_name_local(const char *name, uint32_t pmu, struct event_code *code)
{
	for (size_t i = 0; pmu == ANY_PMU && i < ARRAY_SIZE(known); i++) {
		if (!strcasecmp(name, known[i].name) && is_this_cpu(known[i].cpus)) {
			*code = (struct event_code){ .type = PERF_TYPE_RAW, .config = known[i].config };
			return true;
		}
	}
	return find_alias(name, pmu, code);
}

void event_names_local(struct strlist *names)
{
	struct strlist paths = {};
	char *id = identify_cpu();

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		if (!fnmatch(known[i].cpus, id, FNM_EXTMATCH))
			strlist_add(names, known[i].name);
	free(id);
	list_aliases(&paths, ANY_PMU);
	for (size_t i = 0; i < paths.nr; i++)
		if (!strchr(strrchr(paths.items[i], '/'), '.'))
			strlist_add(names, strrchr(paths.items[i], '/') + 1);
	strlist_clear(&paths);
}
