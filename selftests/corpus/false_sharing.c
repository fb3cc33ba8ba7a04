// SPDX-License-Identifier: GPL-2.0
/* The threads' counters lose their padding. */
#include "corpus.h"
#include "threads.h"

static uint64_t counters[THREADS][BAD ? 1 : 32] __attribute__((aligned(256)));

static __apart void *count_own(void *thread)
{
	for (int i = 0; i < 200000; i++)
		__atomic_fetch_add(counters[(long)thread], 1, __ATOMIC_RELAXED);
	return NULL;
}

static void prepare(void)
{
}

static uint64_t step(void)
{
	on_each_thread(count_own);
	return counters[0][0];
}
