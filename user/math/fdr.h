/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_MATH_FDR_H
#define FNCOST_MATH_FDR_H

#include <stddef.h>

/*
 * Benjamini and Hochberg: the p-values up to the result are discoveries at a
 * false discovery rate of @rate. It is -1 if none is. NAN is not a test.
 */
double fdr_cutoff(const double *p, size_t n, double rate);

#endif
