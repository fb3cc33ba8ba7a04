// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <linux/perf_event.h>

#include "collect/pmu/event_names.h"
#include "collect/pmu/pmu.h"
#include "collect/sysfs.h"
#include "ktap.h"
#include "planted.h"
#include "util/alloc.h"

#define X86_ENABLE_BITS 0x530000ULL	/* which libpfm4 sets, and the kernel ignores */
#define BIG_PMU 4
#define SMALL_PMU 10
#define FIRST_SMALL_CPU 8

static struct event_list list;
static struct error err;

static struct machine {
	size_t counters;	/* 0 for no PMU */
	size_t small_counters;	/* 0 unless hybrid */
	bool refuses_type_in_config;
	int error;
} machine;

static int try_planted(const struct event_code *codes, size_t nr, unsigned int cpu)
{
	bool small = cpu >= FIRST_SMALL_CPU;
	size_t used = 0;

	for (size_t i = 0; i < nr; i++) {
		uint64_t pmu = codes[i].config >> PERF_PMU_TYPE_SHIFT;

		if (codes[i].type == PERF_TYPE_SOFTWARE)
			continue;
		if (!machine.counters || (pmu && machine.refuses_type_in_config))
			return -ENOENT;
		if (pmu && pmu != (small ? SMALL_PMU : BIG_PMU))
			return -ENOENT;
		if (small && codes[i].type == PERF_TYPE_HW_CACHE)
			return -ENOENT;
		used++;
	}
	return used > (small ? machine.small_counters : machine.counters) ? -ENOSPC : machine.error;
}

static void plant_machine(struct machine wanted)
{
	machine = wanted;
	sysfs_root = planted_reset();
	plant("sys/devices/system/cpu/online", "0-7,9-15\n");
	plant("proc/sys/kernel/perf_event_paranoid", "2\n");
	plant("proc/sys/kernel/nmi_watchdog", "1\n");
	plant("sys/bus/event_source/devices/uncore/type", "20\n");
	plant("sys/bus/event_source/devices/uncore/cpumask", "0\n");
	plant("sys/bus/event_source/devices/cpu_core/type", "4\n");
	plant("sys/bus/event_source/devices/cpu_core/cpus", "0-7\n");
	plant("sys/bus/event_source/devices/cpu_atom/type", "10\n");
	plant("sys/bus/event_source/devices/cpu_atom/cpus", machine.small_counters ? "8-15\n" : "\n");
}

static int resolve(const char *text)
{
	struct strlist names = {};
	int ret;

	event_list_clear(&list);
	if (text)
		strlist_add(&names, text);
	ret = event_list_resolve(&list, &names, NULL, &err);
	strlist_clear(&names);
	return ret;
}

/* The groups as text, such as "01 23". */
static const char *groups(void)
{
	static char text[64];
	char *end = text;

	for (size_t g = 0; g < list.nr_groups; g++) {
		for (size_t i = 0; i < list.groups[g].nr; i++)
			*end++ = (char)('0' + list.groups[g].events[i]);
		*end++ = g + 1 < list.nr_groups ? ' ' : '.';
	}
	*end = '\0';
	return text;
}

static void names_give_perfs_numbers(void)
{
	static const struct {
		const char *name;
		uint32_t type;
		uint64_t config;
	} cases[] = {
		{ "cpu-cycles", 0, 0 }, { "branch-misses", 0, 5 }, { "cs", 1, 3 },
		{ "L1-icache-load-misses", 3, 0x10001 }, { "llc-stores", 3, 0x102 },
		{ "branch-load-misses", 3, 0x10005 }, { "r1a8", 4, 0x1a8 },
#ifdef __x86_64__	/* libpfm4 has only the tables of its own architecture */
		{ "INST_RETIRED:ANY_P", 4, 0xc0 },
#endif
	};

	plant_machine((struct machine){ .counters = 4 });
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		uint64_t ignored = 0;

		if (cases[i].type == PERF_TYPE_RAW)
			ignored = X86_ENABLE_BITS;
		if (!CHECK(!resolve(cases[i].name))) {
			printf("# %s\n", err.msg);
			continue;
		}
		CHECK(list.events[0].nr_codes == 1 && !list.events[0].codes[0].cpus);
		CHECK_EQ(list.events[0].codes[0].type, cases[i].type);
		CHECK_EQ(list.events[0].codes[0].config & ~ignored, cases[i].config);
	}
}

/* Pitfall: reading a counter that has no slot. */
static void refusals_say_why(void)
{
	plant_machine((struct machine){ .counters = 4 });
	CHECK_EQ(resolve("cycles,cache-mises"), -ENOENT);
	CHECK_CONTAINS(err.msg, "did you mean cache-misses?");
	CHECK(resolve("cycles,") && !list.nr);
	CHECK(resolve("cycles:pp"));
	CHECK_CONTAINS(err.msg, "use 'cycles'");
	CHECK(resolve("r12345678123456789"));
	machine.error = -ENOSPC;
	CHECK_EQ(resolve("cycles"), -ENOSPC);
	CHECK_CONTAINS(err.msg, "nmi_watchdog=0");
	machine.error = -EACCES;
	CHECK_EQ(resolve("cycles"), -EACCES);
	CHECK_CONTAINS(err.msg, "CAP_PERFMON");
}

static void no_pmu_leaves_software_events(void)
{
	struct strlist names = {};

	plant_machine((struct machine){});
	CHECK(!resolve(NULL) && !list.nr && !list.nr_groups);
	CHECK_CONTAINS(list.missing, "no PMU");
	CHECK(resolve("cycles"));
	CHECK_CONTAINS(err.msg, "no PMU");
	CHECK(!resolve("page-faults,page-faults") && list.nr == 1);
	CHECK(!events_available(&names));
	CHECK(strlist_find(&names, "page-faults") >= 0 && strlist_find(&names, "cycles") < 0);
	strlist_clear(&names);
}

/* Pitfall: multiplexing counters. */
static void groups_fit_the_counters(void)
{
	plant_machine((struct machine){ .counters = 2 });
	CHECK(!resolve(NULL) && !list.missing && !strcmp(groups(), "01."));
	CHECK(!resolve("r1,cycles,r2,instructions,r3") && !strcmp(groups(), "13 02 41."));
	machine.counters = 1;
	CHECK(!resolve(NULL) && !strcmp(groups(), "0 1."));
	machine.counters = 4;
	CHECK(!resolve("cycles,instructions,r1,r2,r3,cs") && !strcmp(groups(), "01235 014."));
	machine.counters = 8;
	CHECK(!resolve("r1,r2,r3,r4,r5,r6,r7") && !strcmp(groups(), "012345 6."));
}

/* Pitfall: counting nothing on efficiency cores. */
static void each_core_type_gets_a_code(void)
{
	const struct event_code *codes;

	plant_machine((struct machine){ .counters = 8, .small_counters = 2 });
	if (!CHECK(!resolve("instructions,r3c,cs,branches")))
		return;
	codes = list.events[0].codes;
	CHECK(list.events[0].nr_codes == 2 && !strcmp(groups(), "012 03."));
	CHECK(!strcmp(codes[0].cpus, "8-15") && codes[0].config == (10ULL << 32 | 1));
	CHECK(!strcmp(codes[1].cpus, "0-7") && codes[1].config == (4ULL << 32 | 1));
	CHECK(list.events[1].codes[0].type == SMALL_PMU && list.events[1].codes[0].config == 0x3c);
	CHECK(list.events[2].nr_codes == 1 && !list.events[2].codes[0].cpus);
	CHECK(resolve("LLC-loads"));
	CHECK_CONTAINS(err.msg, "not supported by CPUs 8-15");
	machine.refuses_type_in_config = true;
	CHECK(!resolve("instructions") && list.events[0].codes[1].config == 1);
}

static void arm_events_that_would_read_zero_are_refused(void)
{
	plant_machine((struct machine){ .counters = 4 });
	plant("sys/bus/event_source/devices/armv8_pmuv3/events/cpu_cycles", "event=0x0011\n");
	plant("sys/bus/event_source/devices/armv8_pmuv3/events/inst_retired", "event=0x0008\n");
	CHECK(!resolve("r8,r11,rc0,instructions"));
	CHECK_EQ(resolve("r3"), -EOPNOTSUPP);
}

static void sets_give_what_the_cpu_has(void)
{
	struct strlist names = {};

	plant_machine((struct machine){ .counters = 4 });
	CHECK(!resolve("@cache,branch-misses") && !list.missing && !strcmp(groups(), "0123 0145."));
	CHECK(!strcmp(list.events[1].name, "instructions"));
	CHECK(!resolve("@all") && !list.missing);
	CHECK_EQ(resolve("@cahce"), -ENOENT);
	CHECK_CONTAINS(err.msg, "did you mean @cache?");
	machine.error = -EACCES;
	CHECK_EQ(resolve("@all"), -EACCES);

	plant_machine((struct machine){ .counters = 8, .small_counters = 4 });
	CHECK(!resolve("@cache") && list.nr == 3 && !strcmp(list.events[2].name, "cache-misses"));

	plant_machine((struct machine){});
	CHECK_EQ(resolve("@sharing"), -EOPNOTSUPP);
	CHECK_CONTAINS(err.msg, "no events for @sharing: this machine has no PMU");
	CHECK(!resolve("@all") && list.nr == 1 && !strcmp(list.events[0].name, "page-faults"));
	CHECK_CONTAINS(list.missing, "no events for @cache, @sharing, @numa, @frontend");
	CHECK(!events_available(&names));
	CHECK(strlist_find(&names, "@all") >= 0 && strlist_find(&names, "@cache") < 0);
	strlist_clear(&names);
}

int main(void)
{
	setenv("LIBPFM_FORCE_PMU", "skl", 1);
	pmu_try = try_planted;
	RUN(names_give_perfs_numbers);
	RUN(refusals_say_why);
	RUN(no_pmu_leaves_software_events);
	RUN(groups_fit_the_counters);
	RUN(each_core_type_gets_a_code);
	RUN(arm_events_that_would_read_zero_are_refused);
	RUN(sets_give_what_the_cpu_has);
	event_list_clear(&list);
	planted_done();
	return ktap_done();
}
