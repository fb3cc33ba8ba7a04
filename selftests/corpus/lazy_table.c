// SPDX-License-Identifier: GPL-2.0
/* A table is no longer populated when it is mapped, so its first user takes the faults. */
#include <sys/mman.h>

#include "corpus.h"

#define BYTES (1 << 20)

static uint8_t *table;

static __apart uint64_t mark_seen(void)
{
	for (int i = 0; i < INPUT_SIZE; i++)
		table[input[i] % BYTES] = 1;
	return table[0];
}

static void prepare(void)
{
	table = mmap(NULL, BYTES, PROT_READ | PROT_WRITE,
		     MAP_PRIVATE | MAP_ANONYMOUS | (BAD ? 0 : MAP_POPULATE), -1, 0);
	if (table == MAP_FAILED)
		abort();
}

static uint64_t step(void)
{
	return mark_seen();
}
