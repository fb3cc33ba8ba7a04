// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/significance.h"
#include "math/api.h"

#define ALPHA 0.05
/* All the functions are fitted at once if they are at most this part of the runs, and this many. */
#define MAX_FULLNESS 0.75
#define MAX_AT_ONCE 512
#define MAX_FORWARD 64
/* Less of a column than this is rounding: the others determine it. */
#define ALIASED 1e-12

/* Gram-Schmidt: the counts and times, less what the constant and the taken columns explain. */
struct rest {
	struct matrix x;	/* the times are its last column */
	double *norm;		/* of each, squared, with only the constant taken out */
	struct columns taken;
};

static double centre(double *to, const double *from, size_t n)
{
	double mean = summary_mean(from, n);

	for (size_t i = 0; i < n; i++)
		to[i] = from[i] - mean;
	return vector_dot(to, to, n);
}

/* The squared norm that is left of a column, or 0 if it has nothing to add. */
static double left_of(const struct rest *r, size_t col)
{
	double norm = vector_dot(matrix_col(&r->x, col), matrix_col(&r->x, col), r->x.rows);

	return norm > ALIASED * r->norm[col] ? norm : 0;
}

static void take(struct rest *r, size_t col)
{
	matrix_project_out(&r->x, col);
	columns_add(&r->taken, col);
}

static void search_forward(struct rest *r, const struct columns *candidates)
{
	size_t rows = r->x.rows, last = r->x.cols - 1;
	const double *y = matrix_col(&r->x, last);

	while (r->taken.nr < MAX_FORWARD && r->taken.nr + 3 <= rows) {
		double error = vector_dot(y, y, rows), best = 0;
		double df = (double)(rows - r->taken.nr - 2), t;
		size_t found = 0;

		for (size_t k = 0; k < candidates->nr; k++) {
			size_t col = candidates->items[k];
			double norm = left_of(r, col);
			double dot = vector_dot(matrix_col(&r->x, col), y, rows);

			/* The cheaper of two that differ by rounding stays. */
			if (norm && dot * dot / norm > best * (1 + 1e-9)) {
				best = dot * dot / norm;
				found = col;
			}
		}
		if (error <= ALIASED * r->norm[last])
			return;
		t = sqrt(df * best / fmax(error - best, ALIASED * error));
		if (2 * t_tail(t, df) * (double)candidates->nr >= ALPHA)
			return;
		take(r, found);
	}
}

/* Independent columns, few enough to leave the fit some degrees of freedom. */
static struct columns screen(const struct dataset *data)
{
	size_t rows = data->calls.rows, cols = data->calls.cols;
	struct rest r = { matrix_create(rows, cols + 1), vector_create(cols + 1), {} };
	struct columns candidates = columns_varying(data);

	for (size_t j = 0; j < cols; j++)
		r.norm[j] = centre(matrix_col(&r.x, j), matrix_col(&data->calls, j), rows);
	r.norm[cols] = centre(matrix_col(&r.x, cols), data->time_s, rows);
	columns_sort_cheapest(&candidates, data);
	if (candidates.nr > MAX_AT_ONCE || (double)candidates.nr + 1 > MAX_FULLNESS * (double)rows)
		search_forward(&r, &candidates);
	else
		for (size_t k = 0; r.norm[cols] && k < candidates.nr; k++)
			if (left_of(&r, candidates.items[k]))
				take(&r, candidates.items[k]);
	free(candidates.items);
	free(r.norm);
	matrix_destroy(&r.x);
	return r.taken;
}

struct columns significance_choose(const struct dataset *data)
{
	struct columns columns = screen(data);
	size_t rows = data->calls.rows, nr = 0;
	struct matrix x = matrix_create(rows, columns.nr + 1);
	double *p = vector_create(x.cols);

	for (size_t k = 0; k < columns.nr; k++)
		centre(matrix_col(&x, k), matrix_col(&data->calls, columns.items[k]), rows);
	for (size_t i = 0; i < rows; i++)
		matrix_col(&x, columns.nr)[i] = 1;
	if (lsq_p_values(&x, data->time_s, p))
		columns.nr = 0;
	for (size_t k = 0; k < columns.nr; k++)
		nr += p[k] < ALPHA;
	vector_scale(p, -1, columns.nr);
	columns_sort(&columns, p);
	columns.nr = nr;
	free(p);
	matrix_destroy(&x);
	return columns;
}
