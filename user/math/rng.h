/* SPDX-License-Identifier: GPL-2.0 */
/* SplitMix64. Recordings depend on its sequence, which must never change. */
#ifndef FNCOST_MATH_RNG_H
#define FNCOST_MATH_RNG_H

#include <stdint.h>

struct rng {
	uint64_t state;
};

void rng_seed(struct rng *rng, uint64_t seed);
uint64_t rng_next(struct rng *rng);
/* Uniform over 0 .. @n - 1; 0 if @n is 0. */
uint64_t rng_below(struct rng *rng, uint64_t n);
/* Uniform, and strictly between 0 and 1. */
double rng_uniform(struct rng *rng);
double rng_normal(struct rng *rng);

#endif
