/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_MATH_MATRIX_H
#define FNCOST_MATH_MATRIX_H

#include <stdbool.h>
#include <stddef.h>

/* Stored by column, as LAPACK wants it. */
struct matrix {
	size_t rows;
	size_t cols;
	double *data;
};

/* Filled with zeros. */
struct matrix matrix_create(size_t rows, size_t cols);
void matrix_destroy(struct matrix *m);

static inline double *matrix_col(const struct matrix *m, size_t col)
{
	return m->data + col * m->rows;
}

/* X'X, and XX'. */
struct matrix matrix_column_products(const struct matrix *x);
struct matrix matrix_row_products(const struct matrix *x);
/* Leave of each column what is orthogonal to column @col, which is not all zeros. */
void matrix_project_out(struct matrix *m, size_t col);

/* @n zeros, for free(). */
double *vector_create(size_t n);
/* For free(). */
double *vector_copy(const double *x, size_t n);
/* Copy the values that are not NAN, and return how many. @to may be @from. */
size_t vector_known(double *to, const double *from, size_t n);
double vector_dot(const double *a, const double *b, size_t n);
/* to += factor * from. They may be one array, but may not overlap otherwise. */
void vector_add(double *to, double factor, const double *from, size_t n);
void vector_scale(double *x, double factor, size_t n);
bool vector_varies(const double *x, size_t n);
/* The indices of @x from its greatest value to its least, ties in order; for free(). */
size_t *vector_order(const double *x, size_t n);

#endif
