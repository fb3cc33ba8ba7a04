// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "math/matrix.h"
#include "util/api.h"

struct matrix matrix_create(size_t rows, size_t cols)
{
	return (struct matrix){ rows, cols, vector_create(rows * cols) };
}

void matrix_destroy(struct matrix *m)
{
	free(m->data);
	*m = (struct matrix){};
}

static struct matrix mirror_upper(struct matrix m)
{
	for (size_t j = 0; j < m.cols; j++)
		for (size_t k = 0; k < j; k++)
			matrix_col(&m, k)[j] = matrix_col(&m, j)[k];
	return m;
}

struct matrix matrix_column_products(const struct matrix *x)
{
	struct matrix gram = matrix_create(x->cols, x->cols);

	for (size_t j = 0; j < x->cols; j++)
		for (size_t k = 0; k <= j; k++)
			matrix_col(&gram, j)[k] = vector_dot(matrix_col(x, j), matrix_col(x, k),
							     x->rows);
	return mirror_upper(gram);
}

struct matrix matrix_row_products(const struct matrix *x)
{
	struct matrix gram = matrix_create(x->rows, x->rows);

	for (size_t j = 0; j < x->cols; j++) {
		const double *col = matrix_col(x, j);

		for (size_t i = 0; i < x->rows; i++)
			vector_add(matrix_col(&gram, i), col[i], col, i + 1);
	}
	return mirror_upper(gram);
}

void matrix_project_out(struct matrix *m, size_t col)
{
	double *axis = vector_copy(matrix_col(m, col), m->rows);
	double norm = vector_dot(axis, axis, m->rows);

	for (size_t j = 0; j < m->cols; j++) {
		double *x = matrix_col(m, j);

		vector_add(x, -vector_dot(x, axis, m->rows) / norm, axis, m->rows);
	}
	free(axis);
}

double *vector_create(size_t n)
{
	return xcalloc(n ?: 1, sizeof(double));
}

double *vector_copy(const double *x, size_t n)
{
	double *copy = vector_create(n);

	vector_add(copy, 1, x, n);
	return copy;
}

size_t vector_known(double *to, const double *from, size_t n)
{
	size_t nr = 0;

	for (size_t i = 0; i < n; i++)
		if (!isnan(from[i]))
			to[nr++] = from[i];
	return nr;
}

/* Two numbers at a time, which -O2 does not do by itself for a loop of unknown length. */
struct pair {
	__attribute__((vector_size(16))) double v;
} __attribute__((packed, may_alias));

static const struct pair *pair_at(const double *x)
{
	return (const struct pair *)x;
}

/* Four sums, so that each addition need not wait for the last. */
double vector_dot(const double *a, const double *b, size_t n)
{
	struct pair low = {}, high = {};
	size_t i = 0;

	for (; i + 4 <= n; i += 4) {
		low.v += pair_at(a + i)->v * pair_at(b + i)->v;
		high.v += pair_at(a + i + 2)->v * pair_at(b + i + 2)->v;
	}
	for (; i < n; i++)
		low.v[0] += a[i] * b[i];
	return (low.v[0] + low.v[1]) + (high.v[0] + high.v[1]);
}

void vector_add(double *to, double factor, const double *from, size_t n)
{
	size_t i = 0;

	for (; i + 4 <= n; i += 4) {
		((struct pair *)(to + i))->v += factor * pair_at(from + i)->v;
		((struct pair *)(to + i + 2))->v += factor * pair_at(from + i + 2)->v;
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
