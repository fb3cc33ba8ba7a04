/* SPDX-License-Identifier: GPL-2.0 */
/* Comparisons for qsort() and bsearch(). */
#ifndef FNCOST_UTIL_ORDER_H
#define FNCOST_UTIL_ORDER_H

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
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

/* As qsort(), for an array that may be NULL and is mostly in order already. */
static inline void order_sort(void *items, size_t nr, size_t size,
			      int (*compare)(const void *a, const void *b))
{
	for (size_t i = 1; i < nr; i++) {
		if (compare((char *)items + (i - 1) * size, (char *)items + i * size) > 0) {
			qsort(items, nr, size, compare);
			return;
		}
	}
}

#endif
