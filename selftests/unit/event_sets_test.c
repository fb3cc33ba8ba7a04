// SPDX-License-Identifier: GPL-2.0
/*
 * The sets of events on each model of CPU, which libpfm4 is told to assume. It
 * has only its own architecture's tables: slow/event_sets_test.sh brings others.
 */
#include <perfmon/pfmlib.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "analysis/diagnose/event_meaning.h"
#include "collect/pmu/event_sets.h"
#include "collect/pmu/pmu.h"
#include "collect/sysfs.h"
#include "ktap.h"
#include "planted.h"
#include "util/alloc.h"

#define X86_ENABLE_BITS 0x530000ULL
#define NO_TABLES 4
#define NODE_LOAD_MISSES 0x10006

/* The code of the first event of @sharing and of @numa. */
static const struct model {
	const char *name;
	uint64_t sharing;
	uint64_t numa;
} *model, models[] = {
	{ "snb_ep", 0x04d2, 0x04d3 },
	{ "ivb_ep", 0x04d2, 0x0cd3 },
	{ "hsw_ep", 0x04d2, 0x04d3 },
	{ "bdw_ep", 0x04d2, 0x04d3 },
	{ "skl", 0x04d2, NODE_LOAD_MISSES },
	{ "skx", 0x04d2, 0x02d3 },
	{ "icx", 0x04d2, 0x02d3 },
	{ "spr", 0x04d2, 0x02d3 },
	{ "amd64_fam17h_zen2", 0x1043, 0x4043 },
	{ "amd64_fam19h_zen3", 0x0443, 0x4043 },
	{ "amd64_fam19h_zen4", 0x0443, 0x4043 },
	{ "arm_n1", 0x58, 0x31 },
	{ "arm_v1", 0x58, 0x31 },
	{ "arm_n2", 0x58, 0x31 },
	{ "arm_v2", 0x58, 0x31 },
	{ "power8", 0x4c046, 0x3c04a },
	{ "power9", 0x4c046, 0x3c04a },
	{ "power10", 0x0a4040000001c040, 0x0d4040000001c040 },
};

static int try_anything(const struct event_code *codes, size_t nr, unsigned int cpu)
{
	(void)codes, (void)nr, (void)cpu;
	return 0;
}

static void check_set(const char *set, uint64_t config, enum topic topic)
{
	struct strlist names = {};
	struct event_list list;
	struct error err;

	strlist_add(&names, set);
	if (CHECK(!event_list_resolve(&list, &names, NULL, &err)) && CHECK(list.nr > 2)) {
		uint64_t got = list.events[2].codes[0].config;

		if (!CHECK(got == config || got == (config | X86_ENABLE_BITS)))
			printf("# %s is %#llx\n", list.events[2].name, (unsigned long long)got);
		for (size_t i = 2; i < list.nr; i++)
			CHECK_EQ(event_meaning(list.events[i].name, NULL)->topic, topic);
	}
	event_list_clear(&list);
	strlist_clear(&names);
}

/* libpfm4 reads the model only once. */
static int check_model_in_child(void)
{
	setenv("LIBPFM_FORCE_PMU", model->name, 1);
	pfm_initialize();
	for (int id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };

		if (pfm_get_pmu_info(id, &info) != PFM_SUCCESS || strcmp(info.name, model->name) != 0)
			continue;
		check_set("@sharing", model->sharing, TOPIC_SHARING);
		check_set("@numa", model->numa, TOPIC_NUMA);
		return ktap.failed;
	}
	return NO_TABLES;
}

static bool check_model(void)
{
	int status = -1;
	pid_t pid;

	fflush(stdout);
	pid = fork();
	if (!pid) {
		status = check_model_in_child();
		fflush(stdout);
		_exit(status);
	}
	waitpid(pid, &status, 0);
	if (WEXITSTATUS(status) == NO_TABLES)
		return false;
	printf("# checked %s\n", model->name);
	CHECK_EQ(status, 0);
	return true;
}

static void each_model_gets_its_events(void)
{
	size_t checked = 0;

	for (model = models; model < models + ARRAY_SIZE(models); model++)
		checked += check_model();
	if (!checked)
		ktap_skip("libpfm4 has none of the models");
}

static void every_member_has_a_meaning(void)
{
	for (const struct event_set *set = event_sets; set < event_sets + nr_event_sets; set++) {
		struct strlist names = {};

		for (size_t m = 0; m < MAX_SET_MEMBERS && set->members[m]; m++)
			strlist_split(&names, set->members[m], ' ');
		for (size_t i = 0; i < names.nr; i++)
			if (!CHECK(event_meaning(names.items[i], NULL)->topic > TOPIC_INSTRUCTIONS))
				printf("# %s\n", names.items[i]);
		strlist_clear(&names);
	}
}

static void other_tools_names_have_meanings(void)
{
	static const char *const names[NR_TOPICS] = {
		[TOPIC_OTHER] = "branches branch-instructions L1-dcache-loads cs Dr alignment-faults",
		[TOPIC_CYCLES] = "cycles cpu_core/cycles/u stalled-cycles-backend PAPI_TOT_CYC",
		[TOPIC_INSTRUCTIONS] = "instructions:u Ir INST_RETIRED.ANY skl::INST_RETIRED:ANY_P",
		[TOPIC_SHARING] = "hitm mem_load_l3_miss_retired.remote_hitm",
		[TOPIC_NUMA] = "remote_dram node-store-misses",
		[TOPIC_DCACHE] = "cache-misses LLC-load-misses l1d_misses D1mr DLmw PAPI_L2_DCM",
		[TOPIC_ICACHE] = "L1-icache-load-misses icache_misses I1mr L1I_CACHE_REFILL",
		[TOPIC_TLB] = "dTLB-load-misses itlb_misses.walk_completed L1D_TLB_REFILL",
		[TOPIC_BRANCHES] = "branch-misses BR_MISP_RETIRED:ALL_BRANCHES BR_MIS_PRED Bcm",
		[TOPIC_FAULTS] = "page-faults faults minor_faults",
	};

	for (int topic = 0; topic < NR_TOPICS; topic++) {
		struct strlist each = {};

		strlist_split(&each, names[topic], ' ');
		for (size_t i = 0; i < each.nr; i++)
			if (!CHECK_EQ(event_meaning(each.items[i], NULL)->topic, topic))
				printf("# %s\n", each.items[i]);
		strlist_clear(&each);
	}
}

int main(void)
{
	sysfs_root = planted_reset();
	plant("sys/devices/system/cpu/online", "0\n");
	pmu_try = try_anything;
	RUN(each_model_gets_its_events);
	RUN(every_member_has_a_meaning);
	RUN(other_tools_names_have_meanings);
	planted_done();
	return ktap_done();
}
