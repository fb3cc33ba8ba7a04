// SPDX-License-Identifier: GPL-2.0
#include "math/folds.h"
#include "math/rng.h"
#include "util/api.h"

size_t *folds_deal(size_t rows, size_t folds, uint64_t seed)
{
	size_t *fold = xcalloc(rows + 1, sizeof(*fold));
	struct rng rng;

	rng_seed(&rng, seed);
	for (size_t i = 0; i < rows; i++) {
		size_t other = rng_below(&rng, i + 1);

		fold[i] = fold[other];
		fold[other] = i % folds;
	}
	return fold;
}
