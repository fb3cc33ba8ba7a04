// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "collect/pmu/event_names.h"
#include "util/api.h"

#define HARDWARE(name) { .type = PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_##name }
#define SOFTWARE(name) { .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_##name }

static const struct {
	const char *name;
	const char *alias;
	struct event_code code;
} generic_events[] = {
	{ "cycles", "cpu-cycles", HARDWARE(CPU_CYCLES) },
	{ "instructions", "", HARDWARE(INSTRUCTIONS) },
	{ "cache-references", "", HARDWARE(CACHE_REFERENCES) },
	{ "cache-misses", "", HARDWARE(CACHE_MISSES) },
	{ "branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS) },
	{ "branch-misses", "", HARDWARE(BRANCH_MISSES) },
	{ "bus-cycles", "", HARDWARE(BUS_CYCLES) },
	{ "stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND) },
	{ "stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND) },
	{ "ref-cycles", "", HARDWARE(REF_CPU_CYCLES) },
	{ "cpu-clock", "", SOFTWARE(CPU_CLOCK) },
	{ "task-clock", "", SOFTWARE(TASK_CLOCK) },
	{ "page-faults", "faults", SOFTWARE(PAGE_FAULTS) },
	{ "minor-faults", "", SOFTWARE(PAGE_FAULTS_MIN) },
	{ "major-faults", "", SOFTWARE(PAGE_FAULTS_MAJ) },
	{ "context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES) },
	{ "cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS) },
	{ "alignment-faults", "", SOFTWARE(ALIGNMENT_FAULTS) },
	{ "emulation-faults", "", SOFTWARE(EMULATION_FAULTS) },
	{ "cgroup-switches", "", SOFTWARE(CGROUP_SWITCHES) },
};

/* In the order of perf_hw_cache_id, and of perf_hw_cache_op_id by result. */
static const char *const caches[] = {
	"L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node",
};

static const char *const accesses[] = {
	"loads", "load-misses", "stores", "store-misses", "prefetches", "prefetch-misses",
};

static bool cache_config(const char *name, uint64_t *config)
{
	for (uint64_t cache = 0; cache < ARRAY_SIZE(caches); cache++) {
		size_t length = strlen(caches[cache]);
		const char *rest;

		if (strncasecmp(name, caches[cache], length) != 0 || name[length] != '-')
			continue;
		rest = strcasecmp(name + length, "-misses") ? name + length + 1 : "load-misses";
		for (uint64_t access = 0; access < ARRAY_SIZE(accesses); access++) {
			*config = cache | (access / 2) << 8 | (access % 2) << 16;
			if (!strcasecmp(rest, accesses[access]))
				return true;
		}
	}
	return false;
}

static bool raw_config(const char *name, uint64_t *config)
{
	size_t digits;

	if (*name++ != 'r')
		return false;
	if (!strncmp(name, "0x", 2))
		name += 2;
	digits = strspn(name, "0123456789abcdefABCDEF");
	*config = strtoull(name, NULL, 16);
	return digits >= 1 && digits <= 16 && !name[digits];
}

bool event_name_portable(const char *name, struct event_code *code)
{
	for (size_t i = 0; *name && i < ARRAY_SIZE(generic_events); i++) {
		if (!strcasecmp(name, generic_events[i].name) ||
		    !strcasecmp(name, generic_events[i].alias)) {
			*code = generic_events[i].code;
			return true;
		}
	}
	*code = (struct event_code){ .type = PERF_TYPE_HW_CACHE };
	if (cache_config(name, &code->config))
		return true;
	code->type = PERF_TYPE_RAW;
	return raw_config(name, &code->config);
}

void event_names_portable(struct strlist *names)
{
	for (size_t i = 0; i < ARRAY_SIZE(generic_events); i++)
		strlist_add(names, generic_events[i].name);
	for (size_t cache = 0; cache < ARRAY_SIZE(caches); cache++)
		for (size_t access = 0; access < ARRAY_SIZE(accesses); access++)
			strlist_addf(names, "%s-%s", caches[cache], accesses[access]);
}

static bool is_core_pmu(int id, pfm_pmu_info_t *info)
{
	*info = (pfm_pmu_info_t){ .size = sizeof(*info) };
	return pfm_get_pmu_info(id, info) == PFM_SUCCESS && info->is_present &&
	       info->type == PFM_PMU_TYPE_CORE;
}

static int encode(const char *name, struct event_code *code, struct error *err)
{
	struct perf_event_attr attr = { .size = sizeof(attr) };
	pfm_perf_encode_arg_t arg = { .attr = &attr, .size = sizeof(arg) };
	pfm_event_info_t event = { .size = sizeof(event) };
	int ret = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &arg);
	pfm_pmu_info_t pmu;

	if (ret == PFM_ERR_NOTFOUND || ret == PFM_ERR_INVAL || ret == PFM_ERR_ATTR)
		return -ENOENT;
	if (ret != PFM_SUCCESS)
		return error_set(err, -EINVAL, "event '%s': %s; see 'fncost list --events'", name,
				 pfm_strerror(ret));
	if (attr.exclude_user || attr.exclude_kernel)
		return error_set(err, -EINVAL,
				 "event '%s': leave out :u and :k; all that a function runs is counted",
				 name);
	if (pfm_get_event_info(arg.idx, PFM_OS_NONE, &event) != PFM_SUCCESS ||
	    !is_core_pmu(event.pmu, &pmu))
		return error_set(err, -EINVAL,
				 "event '%s' is not one of the core PMU's; see 'fncost list --events'",
				 name);
	*code = (struct event_code){ NULL, attr.type, attr.config, attr.config1, attr.config2 };
	return 0;
}

int event_name_model(const char *name, uint32_t pmu, struct event_code *code, struct error *err)
{
	pfm_pmu_info_t info;
	int ret;

	if (pfm_initialize() != PFM_SUCCESS)
		return -ENOENT;
	ret = encode(name, code, err);
	if (ret || pmu == ANY_PMU || code->type == pmu)
		return ret;
	/* That was the first core type to know the name. */
	for (int id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		char *qualified;

		if (!is_core_pmu(id, &info))
			continue;
		qualified = xasprintf("%s::%s", info.name, name);
		ret = encode(qualified, code, err);
		free(qualified);
		if (!ret && code->type == pmu)
			return 0;
	}
	return error_set(err, -EINVAL,
			 "event '%s' is not known for every type of core here; use a generic name or rNNN",
			 name);
}

static void add_with_masks(struct strlist *names, const pfm_event_info_t *event)
{
	size_t before = names->nr;

	for (int i = 0; i < event->nattrs; i++) {
		pfm_event_attr_info_t attr = { .size = sizeof(attr) };

		if (pfm_get_event_attr_info(event->idx, i, PFM_OS_NONE, &attr) == PFM_SUCCESS &&
		    attr.type == PFM_ATTR_UMASK)
			strlist_addf(names, "%s:%s", event->name, attr.name);
	}
	if (names->nr == before)
		strlist_add(names, event->name);
}

void event_names_model(struct strlist *names)
{
	pfm_pmu_info_t info;

	if (pfm_initialize() != PFM_SUCCESS)
		return;
	for (int id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		if (!is_core_pmu(id, &info))
			continue;
		for (int i = info.first_event; i >= 0; i = pfm_get_event_next(i)) {
			pfm_event_info_t event = { .size = sizeof(event) };

			if (pfm_get_event_info(i, PFM_OS_NONE, &event) == PFM_SUCCESS)
				add_with_masks(names, &event);
		}
	}
}
