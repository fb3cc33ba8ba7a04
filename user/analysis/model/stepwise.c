// SPDX-License-Identifier: GPL-2.0
/* Forward selection for a non-negative fit, with exchanges to undo early greed. */
#include <math.h>
#include <stdlib.h>

#include "analysis/model/stepwise.h"
#include "math/api.h"
#include "util/api.h"

#define MAX_EXCHANGE_ROUNDS 2
/* A function that takes less than this off the log of the squared error is not worth a probe. */
#define MIN_GAIN 0.05
/* What the log of the squared error must fall by to earn an overhead of PRICE_UNIT_PCT. */
#define PRICE 0.15
#define EAGER_PRICE 0.5
#define PRICE_UNIT_PCT 0.5
/* The part of the gain of chance that an eager search asks for, given this many runs. */
#define EAGER_GAIN 0.25
#define EAGER_ROWS 12
/* A function that ran in fewer runs would only soak up the errors of those. */
#define MIN_ACTIVE_ROWS 3
/* An eager search is easily taken in by the machine's background, which is rarer than this. */
#define EAGER_CALLS 2
#define NONE ((size_t)-1)

struct search {
	const struct dataset *data;
	struct problem problem;		/* of all the columns */
	double budget_pct;
	bool eager;
	bool *eligible;
	/* Each column's product with itself, ridge included, and with the target. */
	double *norm;
	double *target;
	double **products;		/* with all the others, of each column that has been in use */
};

/* A set of columns, with its fit. Slot 0 of @w is the constant's. */
struct state {
	size_t cols[MAX_CHOSEN + 1];
	double w[MAX_CHOSEN + 1];
	size_t nr;
	double error;
	double overhead_pct;
};

double stepwise_price(double overhead_pct)
{
	return PRICE * log2(1 + overhead_pct / PRICE_UNIT_PCT);
}

static double score(const struct search *s, double error, double overhead_pct)
{
	double least = (double)s->problem.x.rows * GOOD_ENOUGH * GOOD_ENOUGH;

	return log(fmax(error, 0) + least) +
	       (s->eager ? EAGER_PRICE / PRICE : 1) * stepwise_price(overhead_pct);
}

static double state_score(const struct search *s, const struct state *state)
{
	return score(s, state->error, state->overhead_pct);
}

static const double *products_of(const struct search *s, size_t col)
{
	const struct matrix *x = &s->problem.x;

	if (!s->products[col]) {
		s->products[col] = vector_create(x->cols);
		for (size_t j = 0; j < x->cols; j++)
			s->products[col][j] = vector_dot(matrix_col(x, j), matrix_col(x, col), x->rows);
	}
	return s->products[col];
}

static void refit(const struct search *s, struct state *state)
{
	size_t rows = s->problem.x.rows, kept = 1;
	struct matrix x = matrix_create(rows, state->nr);
	double ridge[MAX_CHOSEN + 1] = {};

	for (size_t k = 0; k < state->nr; k++) {
		vector_add(matrix_col(&x, k), 1, matrix_col(&s->problem.x, state->cols[k]), rows);
		ridge[k] = s->problem.ridge[state->cols[k]];
	}
	nnls_fit(&x, s->problem.ones, ridge, state->w);
	state->error = (double)rows;
	state->overhead_pct = 0;
	for (size_t k = 0; k < state->nr; k++) {
		state->error -= state->w[k] * vector_dot(matrix_col(&x, k), s->problem.ones, rows);
		if (!k || !state->w[k])
			continue;
		state->overhead_pct += s->data->overhead_pct[state->cols[k]];
		state->cols[kept] = state->cols[k];
		state->w[kept++] = state->w[k];
	}
	state->nr = kept;
	matrix_destroy(&x);
}

/* The Cholesky factor of the columns in use, a row at a time. */
struct basis {
	const double *products[MAX_CHOSEN + 1];
	double factor[MAX_CHOSEN + 2][MAX_CHOSEN + 2];
	double target[MAX_CHOSEN + 2];
	size_t nr;
};

/*
 * Work out the row that @col would add. Returns its part of the target, whose
 * square is the fall in the error and whose sign is that of its weight.
 */
static double try_column(const struct search *s, struct basis *b, size_t col)
{
	double *row = b->factor[b->nr], left = s->norm[col], part = s->target[col];

	for (size_t k = 0; k < b->nr; k++) {
		double product = b->products[k][col];

		for (size_t i = 0; i < k; i++)
			product -= row[i] * b->factor[k][i];
		row[k] = product / b->factor[k][k];
		left -= row[k] * row[k];
		part -= row[k] * b->target[k];
	}
	if (!(left > 1e-12 * s->norm[col]))
		return 0;
	row[b->nr] = sqrt(left);
	return part / row[b->nr];
}

static bool state_has(const struct state *state, size_t col)
{
	for (size_t k = 0; k < state->nr; k++)
		if (state->cols[k] == col)
			return true;
	return false;
}

/* The best column to add, supposing that the weights in use stay positive. */
static size_t best_column(const struct search *s, const struct state *state, bool constant)
{
	struct basis basis = {};
	double best = INFINITY, error = (double)s->problem.x.rows, best_part = 0;
	size_t found = NONE;

	for (size_t k = !constant; k < state->nr; k++) {
		double part = try_column(s, &basis, state->cols[k]);

		if (!part)
			continue;
		error -= part * part;
		basis.target[basis.nr] = part;
		basis.products[basis.nr++] = products_of(s, state->cols[k]);
	}
	for (size_t j = 0; j < s->data->calls.cols; j++) {
		double overhead_pct = state->overhead_pct + s->data->overhead_pct[j], part, value;

		if (!s->eligible[j] || overhead_pct > s->budget_pct || state_has(state, j))
			continue;
		part = try_column(s, &basis, j);
		/* One that gains less and costs more needs no logarithms. */
		if (!(part > 0) || (part <= best_part &&
				    s->data->overhead_pct[j] >= s->data->overhead_pct[found]))
			continue;
		value = score(s, error - part * part, overhead_pct);
		if (value < best) {
			best_part = part;
			best = value;
			found = j;
		}
	}
	return found;
}

/* The constant may or may not survive the step, so look both ways. */
static struct state grown(const struct search *s, const struct state *state)
{
	struct state best = *state;

	for (int constant = 0; constant < 2; constant++) {
		struct state next = *state;

		next.cols[next.nr] = best_column(s, state, constant);
		if (next.cols[next.nr++] == NONE)
			continue;
		refit(s, &next);
		if (state_score(s, &next) < state_score(s, &best))
			best = next;
	}
	return best;
}

static bool exchange(const struct search *s, struct state *state)
{
	bool changed = false;

	for (size_t k = 1; k < state->nr; k++) {
		struct state next = *state;

		next.cols[k] = next.cols[--next.nr];
		refit(s, &next);
		next = grown(s, &next);
		if (state_score(s, &next) < state_score(s, state) - 1e-3) {
			*state = next;
			changed = true;
		}
	}
	return changed;
}

/* The best of p useless columns takes about 2 log(p) / df off the log of the error. */
static double chance_gain(const struct search *s, const struct state *state)
{
	double df = (double)s->problem.x.rows - (double)state->nr - 1;
	double part = s->eager && s->problem.x.rows >= EAGER_ROWS ? EAGER_GAIN : 1;

	if (df < 1)
		return INFINITY;
	return fmax(MIN_GAIN, part * (2 * log((double)s->data->calls.cols + 1) + 1) / df);
}

static bool *find_eligible(const struct dataset *data, bool eager)
{
	bool *eligible = xcalloc(data->calls.cols + 1, sizeof(*eligible));

	for (size_t j = 0; j < data->calls.cols; j++) {
		size_t active = 0;

		for (size_t i = 0; i < data->calls.rows; i++)
			active += matrix_col(&data->calls, j)[i] > 0;
		eligible[j] = active >= MIN_ACTIVE_ROWS &&
			      (!eager || dataset_mean_calls(data, j) >= EAGER_CALLS);
	}
	return eligible;
}

static void search_init(struct search *s, const struct dataset *data, double budget_pct, bool eager)
{
	struct columns all = columns_all(data);
	const struct problem *p = &s->problem;

	*s = (struct search){
		.data = data, .budget_pct = budget_pct, .eager = eager,
		.eligible = find_eligible(data, eager),
		.norm = vector_create(all.nr + 1),
		.target = vector_create(all.nr + 1),
		.products = xcalloc(all.nr + 1, sizeof(*s->products)),
	};
	problem_init(&s->problem, data, &all);
	/* The constant is free here: a function has to explain how the times vary. */
	p->ridge[all.nr] = 0;
	for (size_t j = 0; j <= all.nr; j++) {
		const double *x = matrix_col(&p->x, j);

		s->norm[j] = vector_dot(x, x, p->x.rows) + p->ridge[j];
		s->target[j] = vector_dot(x, p->ones, p->x.rows);
	}
	free(all.items);
}

static void search_clear(struct search *s)
{
	for (size_t j = 0; j < s->problem.x.cols; j++)
		free(s->products[j]);
	free(s->products);
	free(s->target);
	free(s->norm);
	free(s->eligible);
	problem_clear(&s->problem);
}

struct columns stepwise_choose(const struct dataset *data, const struct limits *limits, bool eager)
{
	struct state state = { .cols = { data->calls.cols }, .nr = 1 };
	struct columns chosen = {};
	struct search s;

	search_init(&s, data, limits->budget_pct, eager);
	refit(&s, &state);
	for (int step = 0; step < 2 * MAX_CHOSEN && state.nr <= limits->functions; step++) {
		struct state next = grown(&s, &state);

		if (state_score(&s, &state) - state_score(&s, &next) < chance_gain(&s, &state))
			break;
		state = next;
		for (int round = 0; round < MAX_EXCHANGE_ROUNDS && exchange(&s, &state); round++)
			;
	}
	for (size_t k = 1; k < state.nr; k++)
		columns_add(&chosen, state.cols[k]);
	search_clear(&s);
	return chosen;
}
