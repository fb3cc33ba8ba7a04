// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <lapacke.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "math/nnls.h"
#include "util/api.h"

/* A column this near to orthogonal to the residual has nothing to add. */
#define TOLERANCE 1e-11
/*
 * Looking at every column takes most of the time when there are many. So the best
 * of each block of them is kept, and those serve until they are this much flatter.
 */
#define BLOCKS 256
#define WIDE 512
#define STALE 0.1
/* So many columns can go on to fit the noise, at a cost that grows with the cube of the rows. */
#define WIDE_WEIGHTS 100
#define WIDE_ROUNDS 400

struct solver {
	const struct matrix *x;
	const double *y;
	const double *ridge;
	double *w;
	double *norm;		/* of each column, with its ridge */
	double *target;		/* its product with y, over that; once it has been used */
	bool *tried;		/* in use, or refused since the last step */
	size_t *used;		/* the columns whose weight is free to move */
	size_t nr_used;
	struct matrix gram;	/* of the used columns, scaled to unit norm */
	double *factor;
	double *solution;
	double *residual;
	size_t shortlist[BLOCKS];
	double stale_slope;	/* 0 while there is no shortlist */
};

static double slope_of(const struct solver *s, size_t col)
{
	if (s->tried[col] || !s->norm[col])
		return 0;
	return vector_dot(matrix_col(s->x, col), s->residual, s->x->rows) / s->norm[col];
}

static size_t steepest_of_shortlist(const struct solver *s)
{
	double best = s->stale_slope;
	size_t found = s->x->cols;

	for (size_t k = 0; s->stale_slope && k < BLOCKS; k++) {
		double slope = slope_of(s, s->shortlist[k]);

		if (slope > best) {
			best = slope;
			found = s->shortlist[k];
		}
	}
	return found;
}

static size_t steepest_of_all(struct solver *s)
{
	const struct matrix *x = s->x;
	double least = TOLERANCE * sqrt(vector_dot(s->y, s->y, x->rows)), best = least;
	double best_in[BLOCKS] = {};
	size_t found = x->cols;

	for (size_t j = 0; j < x->cols; j++) {
		double slope = slope_of(s, j);

		if (slope > best_in[j % BLOCKS]) {
			best_in[j % BLOCKS] = slope;
			s->shortlist[j % BLOCKS] = j;
		}
		if (slope > best) {
			best = slope;
			found = j;
		}
	}
	s->stale_slope = x->cols > WIDE ? fmax(least, STALE * best) : 0;
	return found;
}

static size_t steepest_column(struct solver *s)
{
	const struct matrix *x = s->x;
	size_t found;

	memcpy(s->residual, s->y, x->rows * sizeof(double));
	for (size_t k = 0; k < s->nr_used; k++)
		vector_add(s->residual, -s->w[s->used[k]], matrix_col(x, s->used[k]), x->rows);
	found = steepest_of_shortlist(s);
	return found < x->cols ? found : steepest_of_all(s);
}

static void use_column(struct solver *s, size_t col)
{
	size_t last = s->nr_used++;

	s->used[last] = col;
	s->tried[col] = true;
	s->target[col] = vector_dot(matrix_col(s->x, col), s->y, s->x->rows) / s->norm[col];
	for (size_t k = 0; k < last; k++) {
		size_t j = s->used[k];
		double dot = vector_dot(matrix_col(s->x, j), matrix_col(s->x, col), s->x->rows);

		matrix_col(&s->gram, last)[k] = dot / s->norm[j] / s->norm[col];
		matrix_col(&s->gram, k)[last] = matrix_col(&s->gram, last)[k];
	}
	matrix_col(&s->gram, last)[last] = 1;
}

static void drop_slot(struct solver *s, size_t slot)
{
	size_t last = --s->nr_used;

	s->w[s->used[slot]] = 0;
	s->used[slot] = s->used[last];
	for (size_t k = 0; k < last; k++) {
		double value = k == slot ? 1 : matrix_col(&s->gram, last)[k];

		matrix_col(&s->gram, slot)[k] = value;
		matrix_col(&s->gram, k)[slot] = value;
	}
}

/* Least squares on the used columns. Fails if they are not independent. */
static bool solve_used(struct solver *s)
{
	size_t n = s->nr_used;

	for (size_t k = 0; k < n; k++) {
		memcpy(s->factor + k * n, matrix_col(&s->gram, k), n * sizeof(double));
		s->solution[k] = s->target[s->used[k]];
	}
	if (!n || LAPACKE_dposv(LAPACK_COL_MAJOR, 'L', (int)n, 1, s->factor, (int)n,
				s->solution, (int)n))
		return false;
	for (size_t k = 0; k < n; k++)
		s->solution[k] /= s->norm[s->used[k]];
	return true;
}

/* Move towards the solution. Returns whether a weight hit zero on the way. */
static bool advance(struct solver *s)
{
	size_t blocker = s->nr_used;
	double step = 1;

	for (size_t k = 0; k < s->nr_used; k++) {
		double w = s->w[s->used[k]];

		if (s->solution[k] < 0 && w / (w - s->solution[k]) <= step) {
			step = w / (w - s->solution[k]);
			blocker = k;
		}
	}
	for (size_t k = 0; k < s->nr_used; k++) {
		double *w = &s->w[s->used[k]];

		*w = fmax(0, *w + step * (s->solution[k] - *w));
	}
	if (blocker == s->nr_used)
		return false;
	drop_slot(s, blocker);
	return true;
}

static int iterate(struct solver *s)
{
	bool wide = s->x->cols > WIDE && !s->ridge;

	for (size_t round = 0; round < (wide ? WIDE_ROUNDS : 10 * s->x->cols + 30); round++) {
		size_t col = steepest_column(s);

		if (col == s->x->cols || s->nr_used == s->gram.cols)
			return 0;
		if (wide && s->nr_used == WIDE_WEIGHTS)
			break;
		use_column(s, col);
		if (!solve_used(s) || !(s->solution[s->nr_used - 1] > 0)) {
			s->nr_used--;
			continue;
		}
		while (advance(s) && solve_used(s))
			;
		memset(s->tried, 0, s->x->cols * sizeof(bool));
		for (size_t k = 0; k < s->nr_used; k++)
			s->tried[s->used[k]] = true;
	}
	return -ERANGE;
}

int nnls_fit(const struct matrix *x, const double *y, const double *ridge, double *w)
{
	size_t rank = ridge || x->cols <= x->rows ? x->cols : x->rows + 1;
	size_t most = x->cols > WIDE && !ridge && rank > WIDE_WEIGHTS ? WIDE_WEIGHTS + 1 : rank;
	struct solver s = {
		.x = x, .y = y, .ridge = ridge, .w = w,
		.norm = vector_create(x->cols),
		.target = vector_create(x->cols),
		.tried = xcalloc(x->cols + 1, sizeof(bool)),
		.used = xcalloc(most + 1, sizeof(size_t)),
		.gram = matrix_create(most, most),
		.factor = vector_create(most * most),
		.solution = vector_create(most),
		.residual = vector_create(x->rows),
	};
	bool finite = isfinite(vector_dot(y, y, x->rows));
	int ret;

	for (size_t j = 0; j < x->cols; j++) {
		const double *col = matrix_col(x, j);

		w[j] = 0;
		s.norm[j] = sqrt(vector_dot(col, col, x->rows) + (ridge ? ridge[j] : 0));
		finite = finite && isfinite(s.norm[j]);
	}
	ret = finite ? iterate(&s) : -EDOM;

	free(s.residual);
	free(s.solution);
	free(s.factor);
	matrix_destroy(&s.gram);
	free(s.used);
	free(s.tried);
	free(s.target);
	free(s.norm);
	return ret;
}
