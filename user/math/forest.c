// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "math/folds.h"
#include "math/forest.h"
#include "math/rng.h"
#include "util/api.h"

/* A node tries a cut in each of this many columns, drawn at random if there are more. */
#define MAX_CUTS 48
/* A tree draws them from a pool of this many, which stays in the cache. */
#define MAX_POOL 256
/* Keeps the work near n log n where each cut only peels off an extreme row. */
#define MAX_DEPTH 64
/* A tree learns from at most this many of the rows, drawn at random. */
#define MAX_ROWS 2048
#define PARTS 4

struct forest_node {
	double value;	/* the threshold, or a leaf's prediction */
	size_t col;
	size_t left;	/* the right child follows it; 0 in a leaf */
};

struct grower {
	struct forest *forest;
	const struct matrix *x;
	const double *y;
	const size_t *cols;
	size_t *varying;	/* indices in @cols */
	size_t nr_varying;
	size_t nr_pooled;	/* the first of those */
	size_t *rows;
	double *values;		/* of one column, in the rows of one node */
	double *centred;	/* y less its mean, likewise */
	struct rng rng;
};

struct cut {
	size_t index;		/* in the grower's @cols */
	double threshold;
	double gain;		/* the fall in the squared error; -1 if there is no cut */
};

static struct cut random_cut(struct grower *g, size_t index, const size_t *rows, size_t n)
{
	const double *x = matrix_col(g->x, g->cols[index]);
	double low = x[rows[0]], high = low, sum = 0;
	struct cut cut = { index, 0, -1 };
	size_t left = 0;

	for (size_t i = 0; i < n; i++) {
		double value = x[rows[i]];

		g->values[i] = value;
		low = value < low ? value : low;
		high = value > high ? value : high;
	}
	if (low == high)
		return cut;
	cut.threshold = low + rng_uniform(&g->rng) * (high - low);
	/* No branch: it would be mispredicted half of the time. */
	for (size_t i = 0; i < n; i++) {
		int below = g->values[i] <= cut.threshold;

		left += below;
		sum += below * g->centred[i];
	}
	if (left && left < n)
		cut.gain = sum * sum * (double)n / (double)(left * (n - left));
	return cut;
}

/* Shuffle one of the @items from @k up to @among into place @k, and return it. */
static size_t draw(struct rng *rng, size_t *items, size_t k, size_t among)
{
	size_t at = k + (size_t)(rng_uniform(rng) * (double)(among - k));
	size_t item = items[at];

	items[at] = items[k];
	items[k] = item;
	return item;
}

static struct cut best_cut(struct grower *g, const size_t *rows, size_t n)
{
	/* Every cut of two rows gains the same. */
	size_t wanted = n > 2 ? MAX_CUTS : 1;
	struct cut best = { .gain = -1 };

	for (size_t k = 0; wanted && k < g->nr_pooled; k++) {
		struct cut cut = random_cut(g, draw(&g->rng, g->varying, k, g->nr_pooled), rows, n);

		wanted -= cut.gain >= 0;
		if (cut.gain > best.gain)
			best = cut;
	}
	return best;
}

static size_t partition(const double *x, double threshold, size_t *rows, size_t n)
{
	size_t left = 0;

	for (size_t i = 0; i < n; i++) {
		size_t row = rows[i];

		rows[i] = rows[left];
		rows[left] = row;
		left += x[row] <= threshold;
	}
	return left;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static void grow(struct grower *g, struct forest_node *node, size_t *rows, size_t n, int depth)
{
	struct forest *forest = g->forest;
	bool pure = true;
	struct cut cut;
	double sum = 0;
	size_t left;

	for (size_t i = 0; i < n; i++) {
		sum += g->y[rows[i]];
		pure = pure && g->y[rows[i]] == g->y[rows[0]];
	}
	*node = (struct forest_node){ .value = sum / (double)n };
	if (pure || depth == MAX_DEPTH)
		return;
	for (size_t i = 0; i < n; i++)
		g->centred[i] = g->y[rows[i]] - node->value;
	cut = best_cut(g, rows, n);
	if (cut.gain < 0)
		return;

	*node = (struct forest_node){ cut.threshold, g->cols[cut.index], forest->nr_nodes };
	forest->nr_nodes += 2;
	forest->importance[cut.index] += cut.gain;
	left = partition(matrix_col(g->x, node->col), cut.threshold, rows, n);
	grow(g, &forest->nodes[node->left], rows, left, depth + 1);
	grow(g, &forest->nodes[node->left + 1], rows + left, n - left, depth + 1);
}

/* With @part, tree t never sees the rows i with part[i] == t % PARTS. */
static void grow_all(struct forest *forest, const struct matrix *x, const double *y,
		     const struct forest_options *options, const size_t *part)
{
	size_t most_nodes = 2 * (x->rows < MAX_ROWS ? x->rows : MAX_ROWS);
	struct grower g = {
		.forest = forest, .x = x, .y = y, .cols = options->cols,
		.varying = xcalloc(options->nr_cols + 1, sizeof(size_t)),
		.rows = xcalloc(x->rows, sizeof(size_t)),
		.values = vector_create(x->rows),
		.centred = vector_create(x->rows),
	};

	*forest = (struct forest){
		.nodes = xreallocarray(NULL, options->nr_trees * most_nodes, sizeof(*forest->nodes)),
		.nr_nodes = options->nr_trees,
		.nr_trees = options->nr_trees,
		.importance = vector_create(options->nr_cols),
	};
	rng_seed(&g.rng, options->seed);
	for (size_t k = 0; k < options->nr_cols; k++)
		if (vector_varies(matrix_col(x, options->cols[k]), x->rows))
			g.varying[g.nr_varying++] = k;
	g.nr_pooled = g.nr_varying < MAX_POOL ? g.nr_varying : MAX_POOL;
	for (size_t t = 0; t < forest->nr_trees; t++) {
		size_t n = 0;

		for (size_t k = 0; g.nr_pooled < g.nr_varying && k < g.nr_pooled; k++)
			draw(&g.rng, g.varying, k, g.nr_varying);
		for (size_t i = 0; i < x->rows; i++)
			if (!part || part[i] != t % PARTS)
				g.rows[n++] = i;
		for (size_t k = 0; n > MAX_ROWS && k < MAX_ROWS; k++)
			draw(&g.rng, g.rows, k, n);
		grow(&g, &forest->nodes[t], g.rows, n < MAX_ROWS ? n : MAX_ROWS, 0);
	}
	free(g.centred);
	free(g.values);
	free(g.rows);
	free(g.varying);
}

void forest_fit(struct forest *forest, const struct matrix *x, const double *y,
		const struct forest_options *options)
{
	double total = 0;

	grow_all(forest, x, y, options, NULL);
	for (size_t k = 0; k < options->nr_cols; k++)
		total += forest->importance[k];
	for (size_t k = 0; total > 0 && k < options->nr_cols; k++)
		forest->importance[k] /= total;
}

void forest_clear(struct forest *forest)
{
	free(forest->nodes);
	free(forest->importance);
	*forest = (struct forest){};
}

static double mean_of_trees(const struct forest *forest, size_t first, size_t step,
			    const struct matrix *x, size_t row)
{
	double sum = 0, nr = 0;

	for (size_t t = first; t < forest->nr_trees; t += step) {
		const struct forest_node *node = &forest->nodes[t];

		while (node->left)
			node = &forest->nodes[node->left +
					      (matrix_col(x, node->col)[row] > node->value)];
		sum += node->value;
		nr++;
	}
	return sum / nr;
}

double forest_predict(const struct forest *forest, const struct matrix *x, size_t row)
{
	return mean_of_trees(forest, 0, 1, x, row);
}

double forest_held_out_error(const struct matrix *x, const double *y,
			     const struct forest_options *options)
{
	size_t *part = folds_deal(x->rows, PARTS, options->seed);
	struct forest forest;
	double sum = 0;

	grow_all(&forest, x, y, options, part);
	for (size_t i = 0; i < x->rows; i++)
		sum += fabs(y[i] - mean_of_trees(&forest, part[i], PARTS, x, i));
	forest_clear(&forest);
	free(part);
	return sum / (double)x->rows;
}
