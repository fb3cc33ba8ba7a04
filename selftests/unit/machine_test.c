// SPDX-License-Identifier: GPL-2.0
#include <elf.h>
#include <sched.h>
#include <zlib.h>

#include "collect/machine/irq_counts.h"
#include "collect/machine/machine.h"
#include "collect/sysfs.h"
#include "ktap.h"
#include "planted.h"
#include "util/alloc.h"

#define CPU "sys/devices/system/cpu/"

static const char *const files[][2] = {
	{ "proc/sys/kernel/random/boot_id", "1234\n" },
	{ "proc/cmdline", "ro  db.password=\"a b\" url=http://me:pw@host preempt=full\n" },
	{ "proc/cpuinfo", "processor\t: 0\nmodel name\t: Fast\ncpu MHz\t\t: 1\n" },
	{ "proc/meminfo", "MemTotal:       16290000 kB\n" },
	{ "proc/modules", "fncost 1 0 - Live 0xffff\next4 2 1 - Live 0xffff\n" },
	{ "proc/self/status", "Name:\tx\nCpus_allowed_list:\t0,2\n" },
	{ "proc/sys/kernel/sched_rt_runtime_us", "950000\n" },
	{ CPU "online", "0,2-3\n" },
	{ CPU "nohz_full", "      (null)\n" },
	{ CPU "intel_pstate/no_turbo", "1\n" },
	{ CPU "vulnerabilities/mds", "Not affected\n" },
	{ CPU "cpu0/cpufreq/scaling_governor", "performance\n" },
	{ CPU "cpu2/cpufreq/scaling_governor", "powersave\n" },
	{ CPU "cpu3/cpufreq/scaling_governor", "powersave\n" },
	{ CPU "cpu0/topology/thread_siblings_list", "0\n" },
	{ CPU "cpu2/topology/thread_siblings_list", "2-3\n" },
	{ CPU "cpu3/topology/thread_siblings_list", "2-3\n" },
	{ CPU "cpu0/cache/index1/level", "1\n" },
	{ CPU "cpu0/cache/index1/type", "Instruction\n" },
	{ CPU "cpu0/cache/index1/ways_of_associativity", "8\n" },
	{ "sys/devices/system/node/node0/cpulist", "0-3\n" },
	{ "sys/kernel/mm/transparent_hugepage/enabled", "always [madvise] never\n" },
	{ "sys/kernel/debug/sched/features", "PLACE_LAG NO_HRTICK " },
	{ "sys/kernel/debug/sched/base_slice_ns", "750000\n" },
};

static void plant_machine(void)
{
	static const struct {
		Elf32_Nhdr header;
		char name[4], content[4];
	} notes[] = {
		{ { 4, 4, NT_GNU_BUILD_ID }, "Xen", "no!" },
		{ { 4, 3, NT_GNU_BUILD_ID }, "GNU", "\xab\x01\xff" },
		{ { 4, UINT32_MAX, NT_GNU_BUILD_ID }, "GNU", "cut" },
	};
	gzFile config;

	sysfs_root = planted_reset();
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		plant(files[i][0], files[i][1]);
	plant_bytes("sys/kernel/notes", notes, sizeof(notes));
	config = gzopen(planted_path("proc/config.gz"), "w");
	gzputs(config, "#\nCONFIG_HZ=250\n# CONFIG_KASAN is not set\nCONFIG_PREEMPT_DYNAMIC=y\n");
	gzclose(config);
}

static void planted_facts_are_read(void)
{
	static const char *const wanted[][2] = {
		{ "kernel.build_id", "ab01ff" }, { "config.HZ", "250" }, { "config.KASAN", "n" },
		{ "cmdline", "ro db.password=(hidden:9798-870a) url=(hidden:9798-a3a0) preempt=full" },
		{ "cpu.model", "Fast" }, { "cpu.cores", "2" }, { "cpu.nohz_full", "absent" },
		{ "cpufreq.governor", "performance (0), powersave (2-3)" },
		{ "cpufreq.turbo", "off" }, { "cache.l1i.ways", "8" }, { "numa.node0", "0-3" },
		{ "mitigation.mds", "Not affected" }, { "memory.thp", "madvise" },
		{ "memory.size", "16384 MiB" }, { "module.ext4", "loaded" },
		{ "module.fncost", "absent" }, { "sched.preempt", "full" },
		{ "sched.feature.HRTICK", "off" }, { "sched.base_slice_ns", "750000" },
		{ "sysctl.kernel.sched_rt_runtime_us", "950000" }, { "process.affinity", "0,2" },
	};
	struct facts facts = {};

	plant_machine();
	machine_read_facts(&facts);
	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++) {
		const char *value = facts_get(&facts, wanted[i][0]) ?: "absent";

		if (!CHECK(!strcmp(value, wanted[i][1])))
			printf("# %s is %s\n", wanted[i][0], value);
	}
	facts_clear(&facts);
}

static void only_real_changes_within_a_boot_are_noted(void)
{
	struct recording *rec = recording_create();

	plant_machine();
	CHECK_EQ(machine_add_boot(rec), 0);
	plant("proc/meminfo", "MemTotal:       16289000 kB\n");
	plant("proc/cpuinfo", "processor\t: 0\nmodel name\t: Fast\ncpu MHz\t\t: 2\n");
	plant(CPU "intel_pstate/no_turbo", "0\n");
	CHECK_EQ(machine_add_boot(rec), 0);
	if (CHECK_EQ(rec->notes.nr, 1))
		CHECK_CONTAINS(rec->notes.items[0], "cpufreq.turbo changed from off to on");
	plant("proc/sys/kernel/random/boot_id", "5678\n");
	CHECK_EQ(machine_add_boot(rec), 1);
	recording_destroy(rec);
}

/* Pitfall: hiding that more than the kernel differed. */
static void the_scheduling_policy_is_read(void)
{
	const struct sched_param param = {};
	struct facts facts = {};

	if (sched_setscheduler(0, SCHED_BATCH, &param))
		return ktap_skip("may not change the scheduling policy");
	machine_read_facts(&facts);
	sched_setscheduler(0, SCHED_OTHER, &param);
	CHECK(strcasestr(facts_get(&facts, "process.policy") ?: "", "batch"));
	facts_clear(&facts);
}

static void a_bare_machine_has_a_release(void)
{
	struct recording *rec = recording_create();

	sysfs_root = planted_reset();
	machine_add_boot(rec);
	CHECK(facts_get(&rec->boots[0].facts, "kernel.release"));
	recording_destroy(rec);
}

static void interrupts_are_read_by_cpu(void)
{
	struct irq_counts counts;

	sysfs_root = planted_reset();
	plant("proc/interrupts", "           CPU0       CPU12\n"
	      " 24:          1        500  PCI-MSI 1-edge      eth0-rx-1\n"
	      "LOC:          7          9   Local timer interrupts\n"
	      "ERR:          3\n");
	irq_counts_read(&counts, 12);
	if (CHECK_EQ(counts.nr, 2))
		CHECK(!strcmp(counts.items[0].name, "eth0-rx-1") &&
		      !strcmp(counts.items[1].name, "Local timer interrupts"));
	CHECK(irq_counts_get(&counts, "24") == 500 && irq_counts_get(&counts, "LOC") == 9);
	irq_counts_clear(&counts);
	irq_counts_read(&counts, 1);
	CHECK_EQ(counts.nr, 0);
	irq_counts_clear(&counts);
}

int main(void)
{
	RUN(interrupts_are_read_by_cpu);
	RUN(planted_facts_are_read);
	RUN(only_real_changes_within_a_boot_are_noted);
	RUN(the_scheduling_policy_is_read);
	RUN(a_bare_machine_has_a_release);
	planted_done();
	return ktap_done();
}
