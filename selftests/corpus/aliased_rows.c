// SPDX-License-Identifier: GPL-2.0
/* Rows lose their padding, and all fall in one set of the cache. */
#include "corpus.h"

#define ROWS 16
#define COLUMNS 1024

static uint32_t rows[ROWS][COLUMNS + (BAD ? 0 : 16)];

static __apart uint64_t mix_rows(void)
{
	uint64_t sum = 0;

	for (int column = 0; column < COLUMNS; column++)
		for (int row = 0; row < ROWS; row++)
			sum += rows[row][column];
	return sum;
}

static void prepare(void)
{
	rows[draw() % ROWS][0] = 1;
}

static uint64_t step(void)
{
	return mix_rows();
}
