// SPDX-License-Identifier: GPL-2.0
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

#include "math/ridge.h"

#define MAX_DIRECT 128
#define MAX_STEPS 40
#define TOLERANCE 1e-9
#define LEAST_POWER (-3)
#define GREATEST_POWER 5

/* The problem as plain least squares: centred, scaled, and with the constant gone. */
struct standard {
	struct matrix x;
	double *y;
	double *scale;		/* of each row, with a mean square of 1 */
	double *mean;		/* of each column, and then of y */
	double *sd;		/* 0 for a constant column */
};

/* Fills @to from evenly spaced rows of @from, and returns the mean that it took out. */
static double centre(double *to, const double *from, size_t from_rows, const struct standard *s)
{
	size_t rows = s->x.rows;
	double mean;

	/* Differences keep a constant column at exactly 0. */
	for (size_t i = 0; i < rows; i++)
		to[i] = s->scale[i] * (from[rows < from_rows ? i * from_rows / rows : i] - from[0]);
	mean = vector_dot(to, s->scale, rows) / (double)rows;
	vector_add(to, -mean, s->scale, rows);
	return from[0] + mean;
}

static void standard_init(struct standard *s, const struct ridge_problem *p, size_t rows)
{
	size_t cols = p->nr_cols;

	*s = (struct standard){ matrix_create(rows, cols), vector_create(rows), vector_create(rows),
				vector_create(cols + 1), vector_create(cols) };
	for (size_t i = 0; i < rows; i++)
		s->scale[i] = p->scale[i * p->x->rows / rows];
	vector_scale(s->scale, sqrt((double)rows / vector_dot(s->scale, s->scale, rows)), rows);
	s->mean[cols] = centre(s->y, p->y, p->x->rows, s);
	for (size_t k = 0; k < cols; k++) {
		double *x = matrix_col(&s->x, k);

		s->mean[k] = centre(x, matrix_col(p->x, p->cols[k]), p->x->rows, s);
		s->sd[k] = sqrt(vector_dot(x, x, rows) / (double)rows);
		if (s->sd[k])
			vector_scale(x, 1 / s->sd[k], rows);
	}
}

static void standard_clear(struct standard *s)
{
	matrix_destroy(&s->x);
	free(s->y);
	free(s->scale);
	free(s->mean);
	free(s->sd);
}

/*
 * Orthogonal columns Z with ZZ' = XX', and no more of them than rows. Ridge
 * predicts the same from them, and shrinks each on its own.
 */
static struct matrix principal_components(const struct matrix *x)
{
	bool wide = x->cols > x->rows;
	struct matrix vectors = wide ? matrix_row_products(x) : matrix_column_products(x);
	struct matrix z = matrix_create(x->rows, vectors.cols);
	double *values = vector_create(z.cols);

	if (z.cols && LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'U', (int)z.cols, vectors.data,
				    (int)z.cols, values))
		z.cols = 0;
	for (size_t k = 0; k < z.cols; k++) {
		const double *vector = matrix_col(&vectors, k);

		if (wide)
			vector_add(matrix_col(&z, k), sqrt(fmax(0, values[k])), vector, x->rows);
		for (size_t j = 0; !wide && j < x->cols; j++)
			vector_add(matrix_col(&z, k), vector[j], matrix_col(x, j), x->rows);
	}
	free(values);
	matrix_destroy(&vectors);
	return z;
}

/* Leaving a row out divides its residual by 1 less its leverage. */
static double leave_one_out(const struct standard *s, const struct matrix *z, double penalty)
{
	size_t rows = z->rows;
	double *residual = vector_create(2 * rows), *leverage = residual + rows, sum = 0;

	vector_add(residual, 1, s->y, rows);
	for (size_t k = 0; k < z->cols; k++) {
		const double *c = matrix_col(z, k);
		double norm = vector_dot(c, c, rows) + penalty;

		vector_add(residual, -vector_dot(c, s->y, rows) / norm, c, rows);
		for (size_t i = 0; i < rows; i++)
			leverage[i] += c[i] * c[i] / norm;
	}
	for (size_t i = 0; i < rows; i++)
		sum += pow(residual[i] / (1 - leverage[i] - pow(s->scale[i], 2) / (double)rows), 2);
	free(residual);
	return sum;
}

double ridge_penalty(const struct ridge_problem *problem)
{
	bool large = problem->nr_cols > MAX_DIRECT && problem->x->rows > MAX_DIRECT;
	double least = INFINITY, best = 1;
	struct standard s;
	struct matrix z;

	standard_init(&s, problem, large ? MAX_DIRECT : problem->x->rows);
	z = principal_components(&s.x);
	for (int power = GREATEST_POWER; power >= LEAST_POWER; power--) {
		double error = leave_one_out(&s, &z, pow(10, power));

		if (error < least) {
			least = error;
			best = pow(10, power);
		}
	}
	matrix_destroy(&z);
	standard_clear(&s);
	return best;
}

static void solve_directly(const struct standard *s, double penalty, double *w)
{
	struct matrix gram = matrix_column_products(&s->x);
	int n = (int)gram.cols;

	for (size_t k = 0; k < gram.cols; k++) {
		matrix_col(&gram, k)[k] += penalty;
		w[k] = vector_dot(matrix_col(&s->x, k), s->y, s->x.rows);
	}
	if (n && LAPACKE_dposv(LAPACK_COL_MAJOR, 'U', n, 1, gram.data, n, w, n))
		vector_scale(w, 0, gram.cols);
	matrix_destroy(&gram);
}

/* Conjugate gradients on the normal equations, reading each column once a step. */
static void solve_iteratively(const struct standard *s, double penalty, double *w)
{
	size_t rows = s->x.rows, cols = s->x.cols;
	double *residual = vector_create(3 * rows), *pull = residual + rows, *image = pull + rows;
	double *direction = vector_create(2 * cols), *slope = direction + cols;
	double last = INFINITY, first = 0;

	vector_add(residual, 1, s->y, rows);
	for (int step = 0; step < MAX_STEPS; step++) {
		double norm, length;

		vector_scale(pull, 0, rows);
		for (size_t k = 0; k < cols; k++) {
			slope[k] = vector_dot(matrix_col(&s->x, k), residual, rows) - penalty * w[k];
			vector_add(pull, slope[k], matrix_col(&s->x, k), rows);
		}
		norm = vector_dot(slope, slope, cols);
		first = step ? first : norm;
		if (!(norm > TOLERANCE * TOLERANCE * first))
			break;
		vector_scale(direction, norm / last, cols);
		vector_add(direction, 1, slope, cols);
		vector_scale(image, norm / last, rows);
		vector_add(image, 1, pull, rows);
		length = norm / (vector_dot(image, image, rows) +
				 penalty * vector_dot(direction, direction, cols));
		vector_add(w, length, direction, cols);
		vector_add(residual, -length, image, rows);
		last = norm;
	}
	free(direction);
	free(residual);
}

void ridge_fit(const struct ridge_problem *problem, double penalty, double *w)
{
	size_t cols = problem->nr_cols;
	struct standard s;

	standard_init(&s, problem, problem->x->rows);
	for (size_t k = 0; k < cols; k++)
		w[k] = 0;
	if (cols <= MAX_DIRECT)
		solve_directly(&s, penalty, w);
	else
		solve_iteratively(&s, penalty, w);
	for (size_t k = 0; k < cols; k++)
		w[k] = s.sd[k] ? w[k] / s.sd[k] : 0;
	w[cols] = s.mean[cols] - vector_dot(w, s.mean, cols);
	standard_clear(&s);
}
