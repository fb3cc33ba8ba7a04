/* SPDX-License-Identifier: GPL-2.0 */
/* Columns that rise and fall together. */
#ifndef FNCOST_MATH_LINKAGE_H
#define FNCOST_MATH_LINKAGE_H

#include "math/matrix.h"

/* Replace @x by its ranks, centred and of length 1: the product of two is Spearman's rho. */
void linkage_rank(double *x, size_t n);
/*
 * Average linkage of the columns of @x, which have length 1: clusters merge while
 * the mean absolute product of their columns is at least @least. Returns, for
 * free(), each column's cluster, named by its first column. It takes 2 bytes
 * times the square of the columns.
 */
size_t *linkage_cluster(const struct matrix *x, double least);

#endif
