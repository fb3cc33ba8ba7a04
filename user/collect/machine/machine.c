// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "collect/api.h"
#include "collect/machine/cpu_facts.h"
#include "collect/machine/icount.h"
#include "collect/machine/kernel_facts.h"
#include "collect/machine/machine.h"
#include "recording/api.h"
#include "util/api.h"

#define SCHED_DEBUG "/sys/kernel/debug/sched/"

/* A key that ends in "." is followed by what the "*" in the path stood for. */
static const struct {
	const char *key;
	const char *path;
	bool is_menu;		/* like "always [madvise] never" */
} settings[] = {
	{ "clocksource", "/sys/devices/system/clocksource/clocksource0/current_clocksource", false },
	{ "cpu.online", "/sys/devices/system/cpu/online", false },
	{ "cpu.isolated", "/sys/devices/system/cpu/isolated", false },
	{ "cpu.nohz_full", "/sys/devices/system/cpu/nohz_full", false },
	{ "cpu.smt", "/sys/devices/system/cpu/smt/control", false },
	{ "cpuidle.driver", "/sys/devices/system/cpu/cpuidle/current_driver", false },
	{ "cpuidle.governor", "/sys/devices/system/cpu/cpuidle/current_governor_ro", false },
	{ "machine.model", "/sys/firmware/devicetree/base/model", false },
	{ "machine.model", "/sys/class/dmi/id/product_name", false },
	{ "machine.firmware", "/sys/class/dmi/id/bios_version", false },
	{ "memory.thp", "/sys/kernel/mm/transparent_hugepage/enabled", true },
	{ "memory.thp_defrag", "/sys/kernel/mm/transparent_hugepage/defrag", true },
	{ "mitigation.", "/sys/devices/system/cpu/vulnerabilities/*", false },
	{ "numa.", "/sys/devices/system/node/*/cpulist", false },
	{ "sched.preempt", SCHED_DEBUG "preempt", true },
	{ "sched.", SCHED_DEBUG "*_ns", false },
	{ "sched.nr_migrate", SCHED_DEBUG "nr_migrate", false },
	{ "sched.tunable_scaling", SCHED_DEBUG "tunable_scaling", false },
	{ "sched.ext", "/sys/kernel/sched_ext/root/ops", false },
	{ "security.lsm", "/sys/kernel/security/lsm", false },
};

static const char *const sysctls[] = {
	"kernel/sched_*", "kernel/nmi_watchdog", "kernel/numa_balancing",
	"kernel/randomize_va_space", "kernel/timer_migration", "vm/dirty_background_ratio",
	"vm/dirty_ratio", "vm/nr_hugepages", "vm/overcommit_memory", "vm/swappiness",
	"vm/zone_reclaim_mode",
};

static void PRINTF_LIKE(3, 4) set_formatted(struct facts *facts, const char *key,
					    const char *fmt, ...)
{
	va_list args;
	char *value;

	va_start(args, fmt);
	value = xvasprintf(fmt, args);
	va_end(args);
	facts_set(facts, key, value);
	free(value);
}

/* Frees @key. */
static void read_setting(struct facts *facts, char *key, const char *path, bool is_menu)
{
	char *text = sysfs_read("%s", path), *value = text;

	if (text && is_menu && strpbrk(text, "[(")) {
		value = strpbrk(text, "[(") + 1;
		value[strcspn(value, "])")] = '\0';
	}
	if (value)
		value += strspn(value, " ");
	if (value && *value && strcmp(value, "(null)") != 0)
		facts_set(facts, key, value);
	free(text);
	free(key);
}

static void read_settings(struct facts *facts)
{
	for (size_t i = 0; i < ARRAY_SIZE(settings); i++) {
		size_t star = strcspn(settings[i].path, "*");
		struct strlist paths = {};

		sysfs_glob(&paths, "%s", settings[i].path);
		for (size_t k = 0; k < paths.nr; k++) {
			const char *name = paths.items[k] + star;
			int length = (int)strcspn(name, "/");

			read_setting(facts, xasprintf("%s%.*s", settings[i].key, length, name),
				     paths.items[k], settings[i].is_menu);
		}
		strlist_clear(&paths);
	}
}

static void read_sysctls(struct facts *facts)
{
	struct strlist paths = {};

	for (size_t i = 0; i < ARRAY_SIZE(sysctls); i++)
		sysfs_glob(&paths, "/proc/sys/%s", sysctls[i]);
	for (size_t i = 0; i < paths.nr; i++) {
		char *key = xasprintf("sysctl.%s", paths.items[i] + strlen("/proc/sys/"));

		*strchrnul(key, '/') = '.';
		read_setting(facts, key, paths.items[i], false);
	}
	strlist_clear(&paths);
}

static void read_sched_features(struct facts *facts)
{
	char *text = sysfs_read(SCHED_DEBUG "features"), *rest = text;

	for (const char *word; (word = strsep(&rest, " "));) {
		bool off = !strncmp(word, "NO_", 3);
		char *key = xasprintf("sched.feature.%s", off ? word + 3 : word);

		if (*word)
			facts_set(facts, key, off ? "off" : "on");
		free(key);
	}
	free(text);
}

/* Without debugfs, the mode that the kernel booted in. */
static void infer_preemption(struct facts *facts)
{
	static const char *const modes[][2] = {
		{ "config.PREEMPT_NONE", "none" },
		{ "config.PREEMPT_VOLUNTARY", "voluntary" },
		{ "config.PREEMPT", "full" },
		{ "config.PREEMPT_LAZY", "lazy" },
		{ "config.PREEMPT_RT", "rt" },
	};
	const char *chosen = strstr(facts_get(facts, "cmdline") ?: "", "preempt=");

	if (facts_get(facts, "sched.preempt"))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(modes); i++)
		if (!strcmp(facts_get(facts, modes[i][0]) ?: "", "y"))
			facts_set(facts, "sched.preempt", modes[i][1]);
	if (chosen && !strcmp(facts_get(facts, "config.PREEMPT_DYNAMIC") ?: "", "y")) {
		chosen += strlen("preempt=");
		set_formatted(facts, "sched.preempt", "%.*s", (int)strcspn(chosen, " "), chosen);
	}
}

/* MemTotal moves with the kernel's size and placement, so it is the second choice. */
static void read_memory(struct facts *facts)
{
	char *block = sysfs_read("/sys/devices/system/memory/block_size_bytes");
	char *meminfo = sysfs_read("/proc/meminfo");
	const char *total = meminfo ? strstr(meminfo, "MemTotal:") : NULL;
	struct strlist blocks = {};

	sysfs_glob(&blocks, "/sys/devices/system/memory/memory[0-9]*");
	if (block && blocks.nr) {
		set_formatted(facts, "memory.size", "%llu MiB",
			      blocks.nr * strtoull(block, NULL, 16) >> 20);
	} else if (total) {
		double mib = strtod(total + strlen("MemTotal:"), NULL) / 1024;
		double step = exp2(floor(log2(mib)) - 2);

		set_formatted(facts, "memory.size", "%.0f MiB", ceil(mib / step) * step);
	}
	strlist_clear(&blocks);
	free(meminfo);
	free(block);
}

/* What the workload inherits. */
static void read_process(struct facts *facts)
{
	static const char *const policies[] = {
		"other", "fifo", "rr", "batch", "iso", "idle", "deadline", "ext",
	};
	static const char *const fields[][2] = {
		{ "Cpus_allowed_list:\t", "process.affinity" },
		{ "Mems_allowed_list:\t", "process.memory_nodes" },
	};
	unsigned int policy = (unsigned int)(sched_getscheduler(0) & ~SCHED_RESET_ON_FORK);
	char *status = sysfs_read("/proc/self/status");
	struct sched_param param;

	if (policy < ARRAY_SIZE(policies))
		facts_set(facts, "process.policy", policies[policy]);
	if (!sched_getparam(0, &param) && param.sched_priority)
		set_formatted(facts, "process.priority", "%d", param.sched_priority);
	set_formatted(facts, "process.nice", "%d", getpriority(PRIO_PROCESS, 0));
	for (size_t i = 0; status && i < ARRAY_SIZE(fields); i++) {
		const char *value = strstr(status, fields[i][0]);

		if (!value)
			continue;
		value += strlen(fields[i][0]);
		set_formatted(facts, fields[i][1], "%.*s", (int)strcspn(value, "\n"), value);
	}
	free(status);
}

void machine_read_facts(struct facts *facts)
{
	struct timespec tick;

	kernel_facts_read(facts);
	cpu_facts_read(facts);
	read_settings(facts);
	read_sysctls(facts);
	read_sched_features(facts);
	infer_preemption(facts);
	read_memory(facts);
	read_process(facts);
	if (icount_detect(clock_now))
		facts_set(facts, FACT_CLOCK_COUNTS, "instructions");
	/* The coarse clock moves at each tick. */
	if (!facts_get(facts, "config.HZ") && !clock_getres(CLOCK_MONOTONIC_COARSE, &tick)) {
		char *hz = xasprintf("%.0f", 1e9 / (double)tick.tv_nsec);

		facts_set(facts, FACT_CLOCK_HZ, hz);
		free(hz);
	}
	/* The same clock, in the first second or so after booting. */
	if (!strcmp(facts_get(facts, "clocksource") ?: "", "tsc-early"))
		facts_set(facts, "clocksource", "tsc");
}

/* A boot has one set of facts, so say when its later runs had other settings. */
static void note_changes(struct recording *rec, const struct facts *then, const struct facts *now)
{
	for (size_t i = 0; i < now->nr; i++) {
		const struct fact *fact = &now->items[i];
		const char *old = facts_get(then, fact->key);

		if (old && !redact_same_fact(fact->key, old, fact->value))
			strlist_addf(&rec->notes, "%s changed from %s to %s before run %zu.",
				     fact->key, old, fact->value, rec->nr_runs + 1);
	}
}

size_t machine_add_boot(struct recording *rec)
{
	char *id = sysfs_read("/proc/sys/kernel/random/boot_id");
	size_t index = recording_add_boot(rec, id ?: "unknown");
	struct facts *facts = &rec->boots[index].facts, now = {};

	free(id);
	machine_read_facts(&now);
	if (facts->nr) {
		note_changes(rec, facts, &now);
		facts_clear(&now);
	} else {
		*facts = now;
	}
	return index;
}
