/* SPDX-License-Identifier: GPL-2.0 */
/* Linear algebra over the integers modulo a prime. */
#ifndef FNCOST_IMPORT_BENCH_MODULAR_H
#define FNCOST_IMPORT_BENCH_MODULAR_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Set @independent for each of @nr @vectors that is no combination of the others. Each has @length
 * numbers below @prime, and they are overwritten.
 */
void modular_find_independent(unsigned char *vectors, size_t nr, size_t length, unsigned int prime,
			      bool *independent);

#endif
