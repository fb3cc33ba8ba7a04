/* SPDX-License-Identifier: GPL-2.0 */
/* A machine of any size for the collector to read, with totals that are known. */
#ifndef FNCOST_SELFTESTS_SIMULATED_SOURCE_H
#define FNCOST_SELFTESTS_SIMULATED_SOURCE_H

#include <errno.h>

#include "collect/module/collector.h"
#include "collect/sysfs.h"
#include "planted.h"
#include "util/alloc.h"

#define CPU_DIR "sys/devices/system/cpu/"

/* Only to be changed between pulls. */
static struct {
	uint32_t functions;
	bool sampling;
	bool uneven;		/* each CPU runs only two functions in three */
	double round;		/* all totals are multiples of it */
	int broken_cpu;		/* cannot be read; or -1 */
	int links, max_links;
	void (*on_pull)(const struct cpulist *cpus);
} sim = { .round = 1, .broken_cpu = -1, .max_links = INT_MAX };

static inline double sim_calls(unsigned int cpu, uint32_t function)
{
	return sim.uneven && (cpu + function) % 3 == 0 ? 0 : sim.round * (cpu + 1 + function);
}

/* Every call is sampled, takes 10 ns, and makes one call to function 0. */
static inline void sim_add_sample(struct totals *totals, const struct cpulist *cpus, uint32_t f,
				  double calls)
{
	struct sample *sample = array_push(totals->samples, totals->nr_samples);
	double by_parity[2] = {};

	*sample = (struct sample){
		.function = f, .samples = (uint64_t)calls, .weight = calls, .weight_sq = calls,
		.inclusive[Q_CPU_NS] = { 10 * calls, 100 * calls },
		.self[Q_CPU_NS] = { 4 * calls, 16 * calls },
	};
	for (size_t i = 0; i < cpus->nr; i++)
		by_parity[cpus->cpus[i] % 2] += sim_calls(cpus->cpus[i], f);
	for (int odd = 0; odd < 2; odd++)
		if (by_parity[odd] > 0)
			*array_push(sample->buckets, sample->nr_buckets) =
				(struct bucket){ 10 + odd, 11 + odd, by_parity[odd] };
	*array_push(totals->edges, totals->nr_edges) =
		(struct edge){ .caller = f, .calls = calls, .cpu_ns = 6 * calls };
	totals->ledger.entries += (int64_t)calls;
	totals->ledger.lost[LOSS_PMU] += (int64_t)calls;
}

static inline int sim_pull(void *link, const struct session *session __attribute__((unused)),
			   const struct cpulist *cpus, struct totals *totals, struct error *err)
{
	/* A link that two threads shared would show as a race. */
	++*(unsigned long *)link;
	if (sim.on_pull)
		sim.on_pull(cpus);
	*totals = (struct totals){ .cpu = cpus->nr == 1 ? (int)cpus->cpus[0] : -1 };
	if (sim.broken_cpu >= 0 && cpulist_has(cpus, (unsigned int)sim.broken_cpu))
		return error_set(err, -EIO, "CPU %d is broken", sim.broken_cpu);
	for (uint32_t f = 0; f < sim.functions; f++) {
		double calls = 0;

		for (size_t i = 0; i < cpus->nr; i++)
			calls += sim_calls(cpus->cpus[i], f);
		if (calls > 0)
			*array_push(totals->counts, totals->nr_counts) = (struct count){ f, calls };
		if (calls > 0 && sim.sampling)
			sim_add_sample(totals, cpus, f, calls);
	}
	return 0;
}

static inline int sim_open(const struct pull_source *source __attribute__((unused)), void **link,
			   struct error *err)
{
	if (sim.links == sim.max_links)
		return error_set(err, -EMFILE, "no more sockets");
	sim.links++;
	*link = xcalloc(1, sizeof(unsigned long));
	return 0;
}

static inline void sim_close(void *link)
{
	sim.links--;
	free(link);
}

static const struct pull_source sim_source = { sim_open, sim_pull, sim_close };

/* CPUs 0 to @cpus - 1, all online, in @nodes equal nodes. */
static inline void sim_plant_machine(unsigned int cpus, unsigned int nodes)
{
	char name[64], list[32];

	sysfs_root = planted_reset();
	snprintf(list, sizeof(list), "0-%u\n", cpus - 1);
	plant(CPU_DIR "possible", list);
	plant(CPU_DIR "online", list);
	for (unsigned int node = 0; node < nodes; node++) {
		snprintf(name, sizeof(name), "sys/devices/system/node/node%u/cpulist", node);
		snprintf(list, sizeof(list), "%u-%u\n", node * cpus / nodes,
			 (node + 1) * cpus / nodes - 1);
		plant(name, list);
	}
}

#endif
