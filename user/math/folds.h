/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_MATH_FOLDS_H
#define FNCOST_MATH_FOLDS_H

#include <stddef.h>
#include <stdint.h>

/*
 * The fold of each row, for free(). They are dealt at random, because a sweep's
 * order would put one parameter value in one fold.
 */
size_t *folds_deal(size_t rows, size_t folds, uint64_t seed);

#endif
