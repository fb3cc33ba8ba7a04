// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "math/matrix.h"
#include "util/alloc.h"

struct matrix matrix_create(size_t rows, size_t cols)
{
	return (struct matrix){ rows, cols, vector_create(rows * cols) };
}

void matrix_destroy(struct matrix *m)
{
	free(m->data);
	*m = (struct matrix){};
}

double *vector_create(size_t n)
{
	return xcalloc(n ?: 1, sizeof(double));
}

/* Two numbers at a time, which -O2 does not do by itself for a loop of unknown length. */
typedef double pair __attribute__((vector_size(16), aligned(8), may_alias));

/* Four sums, so that each addition need not wait for the last. */
double vector_dot(const double *a, const double *b, size_t n)
{
	pair low = {}, high = {};
	size_t i = 0;

	for (; i + 4 <= n; i += 4) {
		low += *(const pair *)(a + i) * *(const pair *)(b + i);
		high += *(const pair *)(a + i + 2) * *(const pair *)(b + i + 2);
	}
	for (; i < n; i++)
		low[0] += a[i] * b[i];
	return (low[0] + low[1]) + (high[0] + high[1]);
}

void vector_add(double *to, double factor, const double *from, size_t n)
{
	size_t i = 0;

	for (; i + 4 <= n; i += 4) {
		*(pair *)(to + i) += factor * *(const pair *)(from + i);
		*(pair *)(to + i + 2) += factor * *(const pair *)(from + i + 2);
	}
	for (; i < n; i++)
		to[i] += factor * from[i];
}

void vector_scale(double *x, double factor, size_t n)
{
	for (size_t i = 0; i < n; i++)
		x[i] *= factor;
}

bool vector_varies(const double *x, size_t n)
{
	for (size_t i = 1; i < n; i++)
		if (x[i] != x[0])
			return true;
	return false;
}

static int by_falling_value(const void *a, const void *b, void *values)
{
	size_t i = *(const size_t *)a, j = *(const size_t *)b;
	const double *x = values;

	if (x[i] != x[j])
		return x[i] < x[j] ? 1 : -1;
	return (i > j) - (i < j);
}

size_t *vector_order(const double *x, size_t n)
{
	size_t *order = xcalloc(n + 1, sizeof(*order));

	for (size_t i = 0; i < n; i++)
		order[i] = i;
	qsort_r(order, n, sizeof(*order), by_falling_value, (void *)x);
	return order;
}
