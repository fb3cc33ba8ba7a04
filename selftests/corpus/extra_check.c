// SPDX-License-Identifier: GPL-2.0
/* A debugging check is left in a loop. */
#include "corpus.h"

static uint32_t counts[64];

static __apart uint64_t fill_histogram(void)
{
	for (int i = 0; i < INPUT_SIZE; i++) {
		if (BAD && counts[input[i] % 64] == UINT32_MAX)
			abort();
		counts[input[i] % 64]++;
	}
	return counts[0];
}

static void prepare(void)
{
}

static uint64_t step(void)
{
	return fill_histogram();
}
