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

/* Four sums, so that each addition need not wait for the last. */
double vector_dot(const double *a, const double *b, size_t n)
{
	double sum[4] = {};
	size_t i = 0;

	for (; i + 4 <= n; i += 4)
		for (size_t k = 0; k < 4; k++)
			sum[k] += a[i + k] * b[i + k];
	for (; i < n; i++)
		sum[0] += a[i] * b[i];
	return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

void vector_add(double *to, double factor, const double *from, size_t n)
{
	for (size_t i = 0; i < n; i++)
		to[i] += factor * from[i];
}
