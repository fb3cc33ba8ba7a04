// SPDX-License-Identifier: GPL-2.0
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "analysis/runs/api.h"
#include "collect/api.h"
#include "collect/machine/api.h"
#include "measure/verify/api.h"
#include "measure/verify/verifier.h"

/* A socket and a run's events for each CPU, and these besides. */
#define FILES_PER_CPU (1 + MAX_RUN_EVENTS)
#define OTHER_FILES 32

/* The page is for sending, so it has only what is the same on all machines of a kind. */
static void describe(struct verifier *v, const struct facts *facts)
{
	static const char *const keys[] = {
		"kernel.release", "kernel.arch", "cpu.model", "cpu.implementer", "cpu.part",
		"cpu.microcode", "cpu.online", "machine.model", "clocksource", FACT_CLOCK_COUNTS,
		"config.HZ", FACT_CLOCK_HZ, "sched.preempt", "mitigation.spectre_v2",
		"mitigation.retbleed",
	};
	struct strlist parts = {};
	char *text;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (facts_get(facts, keys[i]))
			strlist_addf(&parts, "%s=%s", keys[i], facts_get(facts, keys[i]));
	text = strlist_join(&parts, ", ");
	ok(v, "machine", "fncost " FNCOST_VERSION ", %s", text);
	free(text);
	strlist_clear(&parts);
}

static void check_smt(struct verifier *v)
{
	long active = sysfs_read_long(-1, "/sys/devices/system/cpu/smt/active");

	if (active > 0)
		warn(v, "smt", "Write off to /sys/devices/system/cpu/smt/control.",
		     "on, so a thread's speed depends on its sibling, which adds noise");
	else if (!active)
		ok(v, "smt", "off");
}

static bool check_files(struct verifier *v)
{
	long cpus = sysconf(_SC_NPROCESSORS_ONLN), needed = cpus * FILES_PER_CPU + OTHER_FILES;
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit) && limit.rlim_max < (rlim_t)needed) {
		fail(v, "files", "Raise it with 'ulimit -Hn', or a unit's LimitNOFILE.",
		     "%ld CPUs can take %ld open files, and the hard limit is %llu", cpus, needed,
		     (unsigned long long)limit.rlim_max);
		return false;
	}
	ok(v, "files", "enough may be open for %ld CPU%s", cpus, cpus == 1 ? "" : "s");
	return true;
}

static int run_checks(struct verifier *v, struct error *err)
{
	int ret;

	v->cpu = (unsigned int)sched_getcpu();
	cpulist_add(&v->options.scope.cpus, v->cpu);
	ret = cpulist_move_to(&v->options.scope.cpus);
	if (ret)
		return error_set(err, ret, "cannot stay on CPU %u: %s", v->cpu, strerror(-ret));
	ret = meter_open(&v->meter, &v->options, &(struct strlist){}, v->rec, err) ?:
	      verify_probes(v, err) ?: verify_overhead(v, err) ?: verify_noise(v, err);
	meter_close(&v->meter);
	return ret;
}

int verify_machine(struct findings *findings, struct error *err)
{
	struct verifier v = { .findings = findings, .rec = recording_create(), .options.threads = "1" };
	const struct boot *boot;
	int ret;

	machine_add_boot(v.rec);
	boot = &v.rec->boots[0];
	v.counts_instructions = boot_counts_instructions(boot);
	findings->verified = true;
	describe(&v, &boot->facts);
	check_smt(&v);

	ret = load_open(&v.load, err);
	if (!ret && check_files(&v))
		ret = run_checks(&v, err);
	load_close(&v.load);
	cpulist_clear(&v.options.scope.cpus);
	recording_destroy(v.rec);
	return ret;
}
