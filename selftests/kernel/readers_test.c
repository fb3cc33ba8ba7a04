// SPDX-License-Identifier: GPL-2.0
/* Every form of --threads reads the same totals, whatever the CPUs do. Wants two nodes of four. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/module/collector.h"
#include "collect/module/threads.h"
#include "collect/sysfs.h"
#include "ktap.h"
#include "lib/rig.h"
#include "measure/meter.h"
#include "util/alloc.h"

#define COUNTED	"fixture_counted"
#define CPUS	8
#define PULLS	20

static const struct form {
	const char *spec;
	size_t readers;
} forms[] = {
	{ NULL, 1 }, { "cpu", 8 }, { "core", 4 }, { "package", 2 }, { "numa", 2 }, { "3", 3 },
	{ "0-3/0:4-7/0", 2 }, { "0,2-4/2-4:1,5-7/5-7", 2 }, { "0-4/6:5/3", 2 },
};

static const struct session_config sampling = { .sampling = true, .sample_every = 1 };
static struct collector *collectors[2 * ARRAY_SIZE(forms)];
static const struct cpulist none;
static double expected[CPUS];
static struct watch watch;
static struct error err;

static struct collector *create(const char *spec, const struct cpulist *apart)
{
	struct collector *collector;

	rig_must(collector_create(&collector, &pull_from_module, spec, &none, apart, &err), &err);
	return collector;
}

/* Each form twice: for the sum alone, and with each CPU apart. */
static void create_all(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(collectors); i++)
		collectors[i] = create(forms[i / 2].spec, i % 2 ? &rig.cpus : &none);
}

static void destroy_all(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(collectors); i++)
		collector_destroy(collectors[i]);
}

static void call_on(int cpu, int calls)
{
	rig_pin(cpu);
	fixture("call %d", calls);
	rig_pin(0);
	expected[cpu] += calls;
}

static void check_totals(struct totals *totals, double calls)
{
	const struct sample *sample = totals_sample(totals, rig_function(COUNTED));

	CHECK_EQ(totals_calls(totals, rig_function(COUNTED)), calls);
	CHECK_EQ(sample ? sample->samples : 0, calls);
	totals_clear(totals);
}

static void check_all(void)
{
	struct totals totals[CPUS + 1];
	double sum = 0;

	for (int cpu = 0; cpu < CPUS; cpu++)
		sum += expected[cpu];
	for (size_t i = 0; i < ARRAY_SIZE(collectors); i++) {
		rig_must(collector_pull(collectors[i], &watch.session, totals, &err), &err);
		check_totals(&totals[0], sum);
		for (int cpu = 0; i % 2 && cpu < CPUS; cpu++)
			check_totals(&totals[cpu + 1], expected[cpu]);
	}
}

static void forms_follow_the_topology(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		struct threads plan;

		rig_must(threads_plan(&plan, forms[i].spec, &none, &err), &err);
		CHECK_EQ(plan.nr, forms[i].readers);
		threads_clear(&plan);
	}
}

/* Pitfall: taking CPU numbers to be dense. */
static void same_totals_across_hotplug(void)
{
	/* CPU 6 is unknown to the first readers, and the only one that some may run on. */
	rig_set_online(6, false);
	create_all();
	watch_start(&watch, COUNTED, NULL, &sampling);
	for (int cpu = 0; cpu < CPUS; cpu++)
		if (cpu != 6)
			call_on(cpu, 1 << cpu);
	check_all();

	rig_set_online(6, true);
	call_on(6, 300);
	rig_set_online(2, false);
	rig_set_online(3, false);
	check_all();
	destroy_all();
	create_all();
	check_all();

	rig_set_online(2, true);
	rig_set_online(3, true);
	call_on(3, 500);
	check_all();
}

static void same_totals_during_hotplug(void)
{
	int status = -1;
	pid_t child;

	fflush(stdout);
	child = fork();
	if (!child) {
		rig_pin(1);
		execlp("sh", "sh", "-c",
		       "for v in 0 1; do for c in 3 7; do echo $v >/sys/devices/system/cpu/cpu$c/online; done; done",
		       NULL);
		_exit(127);
	}
	do {
		call_on(4, 7);
		check_all();
	} while (!waitpid(child, &status, WNOHANG));
	CHECK_EQ(status, 0);
	destroy_all();
}

/* All that CPUs 1 to 7 have been sent. Arm calls them IPIn. */
static long ipis_received(void)
{
	static const char *const kinds[] = { "RES:", "CAL:", "TLB:", "IWI:", "IPI" };
	char *text = sysfs_read("/proc/interrupts"), *rest = text, *line;
	long sum = 0;

	while ((line = strsep(&rest, "\n"))) {
		line += strspn(line, " ");
		for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
			if (strncmp(line, kinds[i], strlen(kinds[i])) != 0)
				continue;
			strtol(strchr(line, ':') + 1, &line, 10);
			for (int cpu = 1; cpu < CPUS; cpu++)
				sum += strtol(line, &line, 10);
			break;
		}
	}
	free(text);
	return sum;
}

/* The least of some tries, since the rest of the kernel sends its own, more on a slow host. */
static long ipis_of_reading(const char *spec, int tries)
{
	struct collector *collector = create(spec, &none);
	long least = -1;
	int try;

	for (try = 0; try < tries && least; try++) {
		long ipis = -ipis_received();

		for (int i = 0; i < PULLS; i++) {
			struct totals totals;

			scope_cpu_time(&(struct scope){}, rig.link);
			rig_must(collector_pull(collector, &watch.session, &totals, &err), &err);
			totals_clear(&totals);
		}
		ipis += ipis_received();
		least = least < 0 || ipis < least ? ipis : least;
	}
	collector_destroy(collector);
	printf("# --threads=%s: %ld IPIs in %d pulls, the least of %d tries\n",
	       spec ?: "(default)", least, PULLS, try);
	return least;
}

/* Where tasks queue on one CPU, the scheduler asks an idle one for help, unless it is isolated. */
static void reading_sends_no_ipi(void)
{
	char *isolated = sysfs_read("/sys/devices/system/cpu/isolated");
	bool quiet = isolated && !strcmp(isolated, "1-7");

	free(isolated);
	if (!quiet)
		return ktap_skip("needs isolcpus=1-7");
	CHECK_EQ(ipis_of_reading(NULL, 50), 0);
	CHECK_EQ(ipis_of_reading("0-3/0:4-7/0", 50), 0);
	/* A reader that is told to run on a measured CPU has to be woken there. */
	CHECK(ipis_of_reading("0-3/0:4-7/7", 5) >= PULLS / 2);
}

/* Calls between two windows belong to the second. */
static void windows_abut(void)
{
	const struct meter_options options = {
		.continuous = true, .kernel_time = true, .duration_s = 100, .threads = "numa",
	};
	uint32_t function = rig_function(COUNTED);
	const struct probe_set set = { &function, 1 };
	double first = 0, wall_s = 0;
	struct meter meter;

	rig.rec->target = TARGET_CPU;
	rig_must(meter_open(&meter, &options, NULL, rig.rec, &err), &err);
	for (int i = 0; i < 4; i++) {
		struct run run = run_init(PHASE_MODEL);

		rig_must(meter_begin(&meter, &(struct probes){ .set = &set }, &err), &err);
		first = i ? first : meter.began;
		fixture("call 100");
		if (i == 2)
			rig_set_online(5, false);
		rig_must(meter_end(&meter, &run, &err), &err);
		fixture("call 7");

		run = rig.rec->runs[i];
		wall_s += run.wall_s;
		CHECK_EQ(totals_calls(&run.totals, function), i ? 107 : 100);
		CHECK(i == 2 ? isnan(run.time_s) : run.time_s >= 0 && run.time_s <= run.cpu_s);
		CHECK_NEAR(remainder(meter.deadline - first, options.duration_s), 0, 1e-6);
	}
	CHECK_NEAR(wall_s, meter.began - first, 1e-6);
	meter_close(&meter);
	rig_set_online(5, true);
}

int main(void)
{
	rig_open();
	if (rig.cpus.nr != CPUS || rig.cpus.cpus[CPUS - 1] != CPUS - 1 ||
	    !sysfs_exists("/sys/devices/system/node/node1")) {
		puts("KTAP version 1\n1..0 # SKIP needs 8 CPUs in two nodes");
		return 4;
	}
	rig_pin(0);
	RUN(forms_follow_the_topology);
	RUN(same_totals_across_hotplug);
	RUN(same_totals_during_hotplug);
	RUN(reading_sends_no_ipi);
	watch_stop(&watch);
	RUN(windows_abut);
	return ktap_done();
}
