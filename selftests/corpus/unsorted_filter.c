// SPDX-License-Identifier: GPL-2.0
/* A filter's input is no longer sorted. */
#include "corpus.h"

#define VALUES 16384

static uint8_t values[VALUES];

static __apart uint64_t keep_large(void)
{
	uint64_t sum = 0;

	for (int i = 0; i < VALUES; i++) {
		if (values[i] < 128)
			continue;
		/* This keeps the compiler from using a conditional move. */
		asm volatile("");
		sum += values[i];
	}
	return sum;
}

static void prepare(void)
{
	for (int i = 0; i < VALUES; i++) {
		uint32_t noise = draw();

		values[i] = BAD ? noise : i * 256 / VALUES + noise % 2;
	}
}

static uint64_t step(void)
{
	return keep_large();
}
