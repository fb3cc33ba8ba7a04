// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "import/bench/modular.h"
#include "util/api.h"

/* @row = @a * @row - @b * @other */
static void eliminate(unsigned char *row, const unsigned char *other, size_t length, unsigned int a,
		      unsigned int b, unsigned int prime)
{
	for (size_t i = 0; i < length; i++)
		if (row[i] || other[i])
			row[i] = (a * row[i] + (prime - b) * other[i]) % prime;
}

/* Gaussian elimination. A vector that becomes zero shows which ones it was combined from. */
void modular_find_independent(unsigned char *vectors, size_t nr, size_t length, unsigned int prime,
			      bool *independent)
{
	unsigned char *sources = xcalloc(nr * nr + 1, 1);

	for (size_t i = 0; i < nr; i++) {
		sources[i * nr + i] = 1;
		independent[i] = true;
	}
	for (size_t i = 0; i < nr; i++) {
		const unsigned char *row = vectors + i * length;
		size_t pivot = 0;

		while (pivot < length && !row[pivot])
			pivot++;
		for (size_t j = 0; pivot == length && j <= i; j++)
			independent[j] &= !sources[i * nr + j];
		for (size_t j = i + 1; pivot < length && j < nr; j++) {
			unsigned int factor = vectors[j * length + pivot];

			if (!factor)
				continue;
			eliminate(vectors + j * length, row, length, row[pivot], factor, prime);
			eliminate(sources + j * nr, sources + i * nr, nr, row[pivot], factor, prime);
		}
	}
	free(sources);
}
