// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

#include "math/distribution.h"
#include "math/lsq.h"
#include "util/api.h"

int lsq_residuals(const struct matrix *x, double *y)
{
	size_t longest = x->rows > x->cols ? x->rows : x->cols;
	double *copy = vector_copy(x->data, x->rows * x->cols);
	lapack_int *pivots = xcalloc(x->cols + 1, sizeof(*pivots));
	double *w = vector_create(longest);
	lapack_int rank = 0;

	vector_add(w, 1, y, x->rows);
	if (x->rows && x->cols &&
	    LAPACKE_dgelsy(LAPACK_COL_MAJOR, (int)x->rows, (int)x->cols, 1, copy,
			   (int)x->rows, w, (int)longest, pivots, 1e-10, &rank))
		rank = -EDOM;
	for (size_t j = 0; j < x->cols && rank > 0; j++)
		vector_add(y, -w[j], matrix_col(x, j), x->rows);
	free(w);
	free(pivots);
	free(copy);
	return rank;
}

/* Frisch and Waugh: take @others out of both, and regress what is left. */
struct estimate lsq_coefficient(const struct matrix *others, const double *term, const double *y)
{
	size_t n = others->rows;
	double *t = vector_create(2 * n), *r = t + n;
	struct estimate e = estimate_point(NAN);
	double spread;
	int rank;

	vector_add(t, 1, term, n);
	vector_add(r, 1, y, n);
	rank = lsq_residuals(others, t);
	spread = vector_dot(t, t, n);
	if (rank >= 0 && lsq_residuals(others, r) >= 0 &&
	    spread > 1e-9 * vector_dot(term, term, n)) {
		double value = vector_dot(t, r, n) / spread, df = (double)n - rank - 1;

		vector_add(r, -value, t, n);
		e = estimate_t(value, sqrt(vector_dot(r, r, n) / df / spread), df);
	}
	free(t);
	return e;
}

/* With X = QR, the coefficients' covariance is the variance times inv(R) inv(R)'. */
int lsq_p_values(const struct matrix *x, const double *y, double *p)
{
	size_t n = x->rows, cols = x->cols;
	struct matrix r = { n, cols, vector_copy(x->data, n * cols) };
	double *w = vector_copy(y, n), df = (double)n - (double)cols;
	int ret = 0;

	if (df < 1 ||
	    LAPACKE_dgels(LAPACK_COL_MAJOR, 'N', (int)n, (int)cols, 1, r.data, (int)n, w, (int)n) ||
	    LAPACKE_dtrtri(LAPACK_COL_MAJOR, 'U', 'N', (int)cols, r.data, (int)n))
		ret = -EDOM;
	for (size_t j = 0; !ret && j < cols; j++) {
		/* In an exact fit, what is left is rounding and no measure of anything. */
		double error = fmax(vector_dot(w + cols, w + cols, n - cols),
				    1e-20 * vector_dot(y, y, n));
		double spread = 0;

		for (size_t k = j; k < cols; k++)
			spread += pow(matrix_col(&r, k)[j], 2);
		p[j] = 2 * t_tail(fabs(w[j]) / sqrt(spread * error / df), df);
	}
	free(w);
	matrix_destroy(&r);
	return ret;
}

/* In units of the prior, the precision is I + X'X, which is never singular. */
struct matrix lsq_covariance(const struct matrix *x, const double *prior_sd)
{
	struct matrix c = matrix_column_products(x);
	int n = (int)x->cols;
	bool failed;

	for (size_t j = 0; j < x->cols; j++)
		for (size_t k = 0; k <= j; k++)
			matrix_col(&c, j)[k] = (j == k) + prior_sd[j] * prior_sd[k] *
					       matrix_col(&c, j)[k];
	failed = LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'U', n, c.data, n) ||
		 LAPACKE_dpotri(LAPACK_COL_MAJOR, 'U', n, c.data, n);
	for (size_t j = 0; j < x->cols; j++) {
		for (size_t k = 0; k <= j; k++) {
			/* Data that overflow teach nothing. */
			double value = failed ? j == k : matrix_col(&c, j)[k];

			matrix_col(&c, j)[k] = value * prior_sd[j] * prior_sd[k];
			matrix_col(&c, k)[j] = matrix_col(&c, j)[k];
		}
	}
	return c;
}
