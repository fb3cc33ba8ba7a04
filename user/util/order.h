/* SPDX-License-Identifier: GPL-2.0 */
/* Comparisons for qsort() and bsearch(). */
#ifndef FNCOST_UTIL_ORDER_H
#define FNCOST_UTIL_ORDER_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* For an array of uint32_t, such as the indices of functions. */
static inline int order_u32(const void *a, const void *b)
{
	uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;

	return (x > y) - (x < y);
}

/* For an array of strings. */
static inline int order_text(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The larger comes first, and what was not measured last. */
static inline int order_descending(double x, double y)
{
	if (isnan(x) || isnan(y))
		return !!isnan(x) - !!isnan(y);
	return (x < y) - (x > y);
}

#endif
