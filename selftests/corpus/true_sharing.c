// SPDX-License-Identifier: GPL-2.0
/* The threads' counters are replaced by one. */
#include "corpus.h"
#include "threads.h"

static uint64_t counters[THREADS][32] __attribute__((aligned(256)));

static __apart void *count_all(void *thread)
{
	for (int i = 0; i < 200000; i++)
		__atomic_fetch_add(counters[BAD ? 0 : (long)thread], 1, __ATOMIC_RELAXED);
	return NULL;
}

static void prepare(void)
{
}

static uint64_t step(void)
{
	on_each_thread(count_all);
	return counters[0][0];
}
