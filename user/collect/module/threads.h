/* SPDX-License-Identifier: GPL-2.0 */
/* --threads: which reader reads which CPUs, and where it runs. */
#ifndef FNCOST_COLLECT_MODULE_THREADS_H
#define FNCOST_COLLECT_MODULE_THREADS_H

#include "util/api.h"

struct thread_spec {
	struct cpulist cpus;		/* never empty */
	struct cpulist affinity;	/* empty: wherever the process may run */
};

struct threads {
	struct thread_spec *items;
	size_t nr;
};

/*
 * Give each CPU of @scope to exactly one reader. An empty @scope is every CPU
 * that could ever come online, and a NULL @spec follows the topology.
 */
int threads_plan(struct threads *threads, const char *spec, const struct cpulist *scope,
		 struct error *err);
void threads_clear(struct threads *threads);

#endif
