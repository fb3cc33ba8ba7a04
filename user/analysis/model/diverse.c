// SPDX-License-Identifier: GPL-2.0
/*
 * Greedy column subset selection: take the function whose counts best predict
 * what the chosen ones leave unexplained of all the other counts.
 */
#include <math.h>
#include <stdlib.h>

#include "analysis/model/diverse.h"
#include "math/api.h"

#define MAX_FUNCTIONS 16
/* Picked ahead of the bulk of the work, from this part of the spare budget. */
#define EARLY_PICKS 5
#define EARLY_BUDGET 0.3
#define BULK_BUDGET 0.85
/* A function that takes this part of the budget stands for the bulk already. */
#define BULK_SHARE 0.4
/* The work grows with the square of the runs, and more add little. */
#define MAX_ROWS 48
/* A rarer function may be the machine's background, which only looks diverse. */
#define MIN_CALLS 8
#define NONE ((size_t)-1)

struct space {
	const struct dataset *data;
	struct columns *chosen;
	struct matrix left;	/* calls / time, less what the chosen columns explain */
	double *noise;		/* the squared norm that Poisson noise would give a column */
	double *unsteady;	/* how much its share of all calls varies */
};

static size_t source_row(const struct space *s, size_t row)
{
	return row * s->data->calls.rows / s->left.rows;
}

static void measure_steadiness(struct space *s)
{
	size_t rows = s->left.rows;
	double *total = vector_create(2 * rows), *share = total + rows;

	for (size_t j = 0; j < s->left.cols; j++)
		vector_add(total, 1, matrix_col(&s->left, j), rows);
	for (size_t j = 0; j < s->left.cols; j++) {
		for (size_t i = 0; i < rows; i++)
			share[i] = total[i] ? matrix_col(&s->left, j)[i] / total[i] : 0;
		s->unsteady[j] = fmax(0, summary_sd(share, rows) / summary_mean(share, rows));
	}
	free(total);
}

static void space_init(struct space *s, const struct dataset *data, struct columns *chosen)
{
	size_t rows = data->calls.rows < MAX_ROWS ? data->calls.rows : MAX_ROWS;
	size_t cols = data->calls.cols;

	*s = (struct space){ data, chosen, matrix_create(rows, cols), vector_create(cols),
			     vector_create(cols) };
	for (size_t j = 0; j < cols; j++) {
		double *x = matrix_col(&s->left, j);

		for (size_t i = 0; i < rows; i++) {
			double time_s = data->time_s[source_row(s, i)];

			x[i] = matrix_col(&data->calls, j)[source_row(s, i)] / time_s;
			s->noise[j] += x[i] / time_s;
		}
	}
	measure_steadiness(s);
}

static void project_out(struct space *s, size_t col)
{
	const double *x = matrix_col(&s->left, col);

	if (vector_dot(x, x, s->left.rows) > 1e-9 * s->noise[col])
		matrix_project_out(&s->left, col);
}

/* Functions on one call chain have the same counts, and one of them is enough. */
static bool repeats_chosen(const struct space *s, size_t col)
{
	const struct matrix *calls = &s->data->calls;
	const double *x = matrix_col(calls, col);

	for (size_t k = 0; k < s->chosen->nr; k++) {
		const double *y = matrix_col(calls, s->chosen->items[k]);
		size_t i = 0;

		while (i < calls->rows && fabs(x[i] - y[i]) <= 0.03 * y[i])
			i++;
		if (i == calls->rows)
			return true;
	}
	return false;
}

static bool eligible(const struct space *s, size_t col, double allowance_pct)
{
	return s->data->overhead_pct[col] <= allowance_pct &&
	       dataset_mean_calls(s->data, col) >= MIN_CALLS && !repeats_chosen(s, col);
}

static size_t most_informative(const struct space *s, double allowance_pct)
{
	size_t rows = s->left.rows, found = NONE;
	struct matrix scatter = matrix_row_products(&s->left);
	double best = 0;

	for (size_t j = 0; j < s->left.cols; j++) {
		const double *x = matrix_col(&s->left, j);
		double norm = vector_dot(x, x, rows), gain = 0;

		if (norm <= 0.01 * s->noise[j] || !eligible(s, j, allowance_pct))
			continue;
		for (size_t i = 0; i < rows; i++)
			gain += x[i] * vector_dot(matrix_col(&scatter, i), x, rows);
		gain /= (norm + s->noise[j]) * (1 + s->data->overhead_pct[j] / allowance_pct);
		if (gain > best) {
			best = gain;
			found = j;
		}
	}
	matrix_destroy(&scatter);
	return found;
}

/* The busiest function that keeps in step with the work as a whole. */
static size_t bulkiest(const struct space *s, double allowance_pct)
{
	size_t found = NONE;
	double best = 0;

	for (size_t j = 0; j < s->left.cols; j++) {
		double merit = s->data->overhead_pct[j] / pow(0.05 + s->unsteady[j], 2);

		if (merit > best && eligible(s, j, allowance_pct)) {
			best = merit;
			found = j;
		}
	}
	return found;
}

static bool take(struct space *s, size_t col)
{
	if (col == NONE || s->chosen->nr >= MAX_FUNCTIONS)
		return false;
	columns_add(s->chosen, col);
	project_out(s, col);
	return true;
}

static double spare(const struct space *s, double budget_pct)
{
	return budget_pct - columns_overhead_pct(s->chosen, s->data);
}

static bool has_bulk(const struct space *s, double budget_pct)
{
	for (size_t k = 0; k < s->chosen->nr; k++)
		if (s->data->overhead_pct[s->chosen->items[k]] >= BULK_SHARE * budget_pct)
			return true;
	return false;
}

static void take_bulk(struct space *s, double budget_pct)
{
	double early_pct = budget_pct - (1 - EARLY_BUDGET) * spare(s, budget_pct);

	for (int i = 0; i < EARLY_PICKS; i++)
		if (!take(s, most_informative(s, spare(s, early_pct) / 2)))
			break;
	take(s, bulkiest(s, BULK_BUDGET * spare(s, budget_pct)));
}

void diverse_extend(struct columns *chosen, const struct dataset *data, double budget_pct)
{
	struct space s;

	space_init(&s, data, chosen);
	for (size_t k = 0; k < chosen->nr; k++)
		project_out(&s, chosen->items[k]);

	if (!has_bulk(&s, budget_pct))
		take_bulk(&s, budget_pct);
	/* A few runs show few directions; counts of other sizes then mark other paths. */
	while (take(&s, most_informative(&s, spare(&s, budget_pct) / 2)) ||
	       take(&s, bulkiest(&s, spare(&s, budget_pct) / 3)))
		;

	matrix_destroy(&s.left);
	free(s.noise);
	free(s.unsteady);
}
