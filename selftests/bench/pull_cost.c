// SPDX-License-Identifier: GPL-2.0
/*
 * pull_cost module|simulated: prints "WHAT CPUS FUNCTIONS VALUE" for each measurement.
 * Pulls are timed, so it belongs in a guest whose nanoseconds are instructions.
 */
#include <err.h>
#include <math.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/interrupt.h"
#include "measure/catalog.h"
#include "simulated_source.h"

static const struct cpulist none;
static struct error error;
static struct cpulist online;

static void must(int ret)
{
	if (ret)
		errx(1, "%s", error.msg);
}

/* The least of @tries. Returns the calls that the last one found. */
static double time_pull(const struct pull_source *source, const char *spec,
			const struct session *session, int tries, double *ns)
{
	struct collector *collector;
	double calls = 0;

	must(collector_create(&collector, source, spec, &none, &none, &error));
	*ns = INFINITY;
	while (tries--) {
		double start = clock_now();
		struct totals totals;

		must(collector_pull(collector, session, &totals, &error));
		*ns = fmin(*ns, (clock_now() - start) * 1e9);
		calls = 0;
		for (size_t i = 0; i < totals.nr_counts; i++)
			calls += totals.counts[i].calls;
		totals_clear(&totals);
	}
	collector_destroy(collector);
	return calls;
}

static void simulate(const char *what, const char *spec, unsigned int cpus, uint32_t functions)
{
	double ns;

	sim_plant_machine(cpus, 4);
	sim.functions = functions;
	if (time_pull(&sim_source, spec, NULL, 1, &ns) != 0.5 * cpus * functions * (cpus + functions))
		errx(1, "%s: the total is wrong", what);
	printf("%s %u %u %.0f\n", what, cpus, functions, ns);
}

static void simulate_sizes(const char *what, const char *spec)
{
	simulate(what, spec, 256, 5000);
	simulate(what, spec, 1024, 1250);
	simulate(what, spec, 1024, 5000);
}

/* With the pages that wait on the CPUs' own free lists, which MemFree leaves out. */
static double free_bytes(void)
{
	static const char *const keys[] = { "pages free ", "count: " };
	char *text = sysfs_read("/proc/zoneinfo");
	double pages = 0;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		for (const char *at = text; at && (at = strstr(at, keys[i])); at++)
			pages += strtod(at + strlen(keys[i]), NULL);
	free(text);
	return pages * (double)sysconf(_SC_PAGESIZE);
}

/* A fork and an exit, so that every CPU has some hundreds of functions to report. */
static void exercise_cpus(void)
{
	cpu_set_t all, one;

	sched_getaffinity(0, sizeof(all), &all);
	for (size_t i = 0; i < online.nr; i++) {
		CPU_ZERO(&one);
		CPU_SET(online.cpus[i], &one);
		sched_setaffinity(0, sizeof(one), &one);
		if (!fork())
			_exit(0);
		wait(NULL);
	}
	sched_setaffinity(0, sizeof(all), &all);
}

/* @wanted functions, spread evenly over all of them; or all, if that is 0. */
static void measure(struct netlink *link, const struct site *all, size_t nr_all, size_t wanted,
		    bool sampling)
{
	const struct session_config config = { .sampling = sampling };
	size_t nr = wanted ?: nr_all;
	struct site *sites = xcalloc(nr, sizeof(*sites));
	struct session session;
	double before, ns;

	for (size_t i = 0; i < nr; i++)
		sites[i] = all[i * nr_all / nr];
	before = free_bytes();
	must(session_start(&session, link, &(struct scope){}, &config, sites, nr, &error));
	if (session.sampling != sampling)
		errx(1, "cannot sample: %s", session.info.no_sampling);
	must(session_enable(&session, true, &error));
	exercise_cpus();
	must(session_enable(&session, false, &error));
	if (!wanted)
		printf("memory %zu %zu %.0f\n", online.nr, nr, before - free_bytes());
	if (time_pull(&pull_from_module, NULL, &session, 3, &ns) == 0 && nr >= 1000)
		errx(1, "none of %zu functions ran", nr);
	printf("%s %zu %zu %.0f\n", sampling ? "sampled" : "counted", online.nr, nr, ns);
	session_stop(&session);
	free(sites);
}

static void measure_module(void)
{
	static const size_t sizes[] = { 10, 500, 5000 };
	struct recording *rec = recording_create();
	struct probe_set set = {};
	struct catalog catalog;
	struct netlink *link;
	struct site *sites;
	size_t nr;

	must(kernel_open(&link, &error) ?: sysfs_online_cpus(&online, &error) ?:
	     catalog_open(&catalog, &error) ?:
	     catalog_select(&catalog, &(struct strlist){}, rec, &set, &error));
	nr = catalog_sites(&catalog, rec, &set, true, &sites);
	/* The survey comes first, while no earlier session's memory is on its way back. */
	measure(link, sites, nr, 0, true);
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		measure(link, sites, nr, sizes[i], false);
}

int main(int argc, char **argv)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	if (argc == 2 && !strcmp(argv[1], "module")) {
		measure_module();
	} else if (argc == 2 && !strcmp(argv[1], "simulated")) {
		simulate_sizes("simulated-default", NULL);
		simulate_sizes("simulated-cpu", "cpu");
		sim.sampling = true;
		simulate_sizes("simulated-sampled", NULL);
		planted_done();
	} else {
		errx(2, "usage: pull_cost module|simulated");
	}
	return 0;
}
