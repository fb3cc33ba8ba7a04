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

double vector_dot(const double *a, const double *b, size_t n)
{
	double sum = 0;

	for (size_t i = 0; i < n; i++)
		sum += a[i] * b[i];
	return sum;
}

void vector_add(double *to, double factor, const double *from, size_t n)
{
	for (size_t i = 0; i < n; i++)
		to[i] += factor * from[i];
}
