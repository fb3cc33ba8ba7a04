// SPDX-License-Identifier: GPL-2.0
/* A table is allocated on another node than the one that reads it. */
#include <linux/mempolicy.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "corpus.h"

#define BYTES (1UL << 30)

static uint8_t *table;

static __apart uint64_t probe_table(void)
{
	uint64_t sum = 0;

	for (int i = 0; i < 100000; i++)
		sum += table[(draw() + sum) % BYTES];
	return sum;
}

/* The bad version takes any node but ours. */
static void prepare(void)
{
	unsigned int cpu, node;
	unsigned long nodes;
	cpu_set_t here;

	getcpu(&cpu, &node);
	CPU_ZERO(&here);
	CPU_SET(cpu, &here);
	nodes = BAD ? ~(1UL << node) : 1UL << node;
	if (sched_setaffinity(0, sizeof(here), &here) ||
	    syscall(SYS_set_mempolicy, MPOL_BIND, &nodes, 8 * sizeof(nodes)))
		abort();
	table = mmap(NULL, BYTES, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (table == MAP_FAILED)
		abort();
}

static uint64_t step(void)
{
	return probe_table();
}
