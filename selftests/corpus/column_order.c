// SPDX-License-Identifier: GPL-2.0
/* The loops over a matrix are swapped. */
#include "corpus.h"

#define SIDE 700

static uint32_t matrix[SIDE][SIDE];

static __apart uint64_t sum_matrix(void)
{
	uint64_t sum = 0;

	for (int i = 0; i < SIDE; i++)
		for (int j = 0; j < SIDE; j++)
			sum += BAD ? matrix[j][i] : matrix[i][j];
	return sum;
}

static void prepare(void)
{
	matrix[draw() % SIDE][0] = 1;
}

static uint64_t step(void)
{
	return sum_matrix();
}
