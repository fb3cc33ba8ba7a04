// SPDX-License-Identifier: GPL-2.0
/* Events on CPUs that libpfm4 does not know, and what generic events mean on each. */
#include <linux/perf_event.h>

#include "analysis/diagnose/event_meaning.h"
#include "collect/api.h"
#include "collect/pmu/event_local.h"
#include "collect/pmu/event_names.h"
#include "collect/pmu/pmu.h"
#include "ktap.h"
#include "planted.h"

#define ARM "sys/bus/event_source/devices/armv8_pmuv3_0/"
#define X86 "sys/bus/event_source/devices/cpu/"

static int try_anything(const struct event_code *codes UNUSED, size_t nr UNUSED,
			unsigned int cpu UNUSED)
{
	return 0;
}

static void plant_cpu(const char *cpuinfo)
{
	sysfs_root = planted_reset();
	plant("sys/devices/system/cpu/online", "0\n");
	plant("proc/cpuinfo", cpuinfo);
}

static bool set_has(char *set, uint64_t config)
{
	struct event_list list;
	struct error err;
	bool found = false;

	if (event_list_resolve(&list, &(struct strlist){ &set, 1 }, NULL, &err))
		return false;
	for (size_t i = 0; i < list.nr; i++)
		found |= list.events[i].codes[0].config == config;
	event_list_clear(&list);
	return found;
}

static void recent_cpus_have_their_sets(void)
{
	plant_cpu("vendor_id\t: AuthenticAMD\ncpu family\t: 26\nmodel\t\t: 2\nmodel name\t: AMD EPYC\n");
	CHECK(set_has("@sharing", 0x0443) && set_has("@numa", 0x4043));
	plant_cpu("vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 173\n");
	CHECK(set_has("@sharing", 0x04d2) && set_has("@numa", 0x02d3));
	plant_cpu("vendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 17\n");
	CHECK(!set_has("@sharing", 0x04d2));
}

static void aliases_come_from_sysfs(void)
{
	struct event_code code;

	plant_cpu("CPU implementer\t: 0x41\nCPU part\t: 0xd84\n");
	plant(ARM "type", "8\n");
	plant(ARM "cpus", "0\n");
	plant(ARM "format/event", "config:0-15\n");
	plant(ARM "events/dtlb_walk", "event=0x0034\n");
	CHECK(set_has("@cache", 0x34) && set_has("@sharing", 0x58));

	plant(X86 "type", "4\n");
	plant(X86 "format/event", "config:0-7,32-35\n");
	plant(X86 "format/edge", "config:18\n");
	plant(X86 "events/split", "event=0x1c2,edge\n");
	plant(X86 "events/open", "event=?\n");
	if (CHECK(event_name_local("split", ANY_PMU, &code)))
		CHECK(code.type == PERF_TYPE_RAW && code.config == 0x1000400c2);
	CHECK(!event_name_local("open", ANY_PMU, &code));
}

static double miss_cycles(const char *fact, const char *value, const char *event)
{
	struct facts facts = {};
	double cycles;

	facts_set(&facts, fact, value);
	cycles = event_meaning(event, &facts)->cycles;
	facts_clear(&facts);
	return cycles;
}

static void a_generic_event_means_what_the_vendor_counts(void)
{
	double l1 = event_meaning("L1-dcache-load-misses", NULL)->cycles;
	double memory = event_meaning("LLC-load-misses", NULL)->cycles;

	CHECK(miss_cycles("cpu.model", "Intel(R) Xeon(R) 6767P", "cache-misses") == memory);
	CHECK(miss_cycles("cpu.model", "AMD EPYC 9654", "cache-misses") < memory);
	CHECK(miss_cycles("cpu.model", "POWER10 (architected)", "cache-misses") == l1);
	CHECK(miss_cycles("cpu.implementer", "0x41", "cache-misses") == l1);
	CHECK(miss_cycles("cpu.implementer", "0x41", "dTLB-load-misses") <
	      miss_cycles("cpu.implementer", "0x41", "DTLB_WALK"));
}

int main(void)
{
	/* A model with none of these events, whatever this machine is. */
	setenv("LIBPFM_FORCE_PMU", "ix86arch", 1);
	pmu_try = try_anything;
	RUN(recent_cpus_have_their_sets);
	RUN(aliases_come_from_sysfs);
	RUN(a_generic_event_means_what_the_vendor_counts);
	planted_done();
	return ktap_done();
}
