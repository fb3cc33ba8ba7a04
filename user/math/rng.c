// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "math/rng.h"

void rng_seed(struct rng *rng, uint64_t seed)
{
	rng->state = seed;
}

uint64_t rng_next(struct rng *rng)
{
	uint64_t z = rng->state += 0x9e3779b97f4a7c15ULL;

	z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
	z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
	return z ^ (z >> 31);
}

uint64_t rng_below(struct rng *rng, uint64_t n)
{
	uint64_t x;

	if (!n)
		return 0;
	/* The lowest 2^64 mod n values would favour small results. */
	do {
		x = rng_next(rng);
	} while (x < -n % n);
	return x % n;
}

double rng_uniform(struct rng *rng)
{
	return ((double)(rng_next(rng) >> 12) + 0.5) * 0x1p-52;
}

double rng_normal(struct rng *rng)
{
	double radius = sqrt(-2 * log(rng_uniform(rng)));

	return radius * cos(2 * M_PI * rng_uniform(rng));
}
