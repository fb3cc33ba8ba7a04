// SPDX-License-Identifier: GPL-2.0
/* Forward selection for a forest, each candidate judged by a small one on rows that it left out. */
#include <math.h>
#include <stdlib.h>

#include "analysis/model/nonlinear.h"
#include "math/api.h"
#include "util/api.h"

#define MAX_ROWS 400
#define SHORTLIST 20
#define TREES 16
/* Counts that go together this closely are one candidate. */
#define SAME 0.99999
/* What a function must take off the log of the squared error. */
#define MIN_GAIN 0.1

static void shortlist_add(struct columns *list, const struct dataset *data, size_t col)
{
	for (size_t *other = list->items; other && other < list->items + list->nr; other++) {
		if (summary_correlation(matrix_col(&data->calls, col), matrix_col(&data->calls, *other),
					data->calls.rows) > SAME) {
			if (data->overhead_pct[col] < data->overhead_pct[*other])
				*other = col;
			return;
		}
	}
	columns_add(list, col);
}

/* The columns that a forest of all the affordable ones leans on. */
static struct columns shortlist(const struct dataset *data, const double *y, double budget_pct)
{
	struct columns all = columns_varying(data), list = {};
	struct forest forest;
	size_t nr = 0;

	columns_sort_cheapest(&all, data);
	for (size_t k = 0; k < all.nr; k++)
		if (data->overhead_pct[all.items[k]] <= budget_pct)
			all.items[nr++] = all.items[k];
	all.nr = nr;
	forest_fit(&forest, &data->calls, y, &(struct forest_options){ all.items, nr, TREES, 1 });
	columns_sort(&all, forest.importance);
	for (size_t k = 0; k < nr && list.nr < SHORTLIST; k++)
		shortlist_add(&list, data, all.items[k]);
	forest_clear(&forest);
	free(all.items);
	return list;
}

static double score(const struct dataset *data, const double *y, const struct columns *columns)
{
	struct forest_options options = { columns->items, columns->nr, TREES, 1 };

	return 2 * log(forest_held_out_error(&data->calls, y, &options) + GOOD_ENOUGH) +
	       stepwise_price(columns_overhead_pct(columns, data));
}

static void swap(size_t *a, size_t *b)
{
	size_t held = *a;

	*a = *b;
	*b = held;
}

/* The chosen columns gather at the front of the shortlist. */
static struct columns search(const struct dataset *data, const struct limits *limits)
{
	double *y = dataset_log_times(data);
	struct columns list = shortlist(data, y, limits->budget_pct), chosen = { list.items, 0 };
	double best = list.nr ? score(data, y, &chosen) : 0;

	while (chosen.nr < limits->functions) {
		struct columns next = { list.items, chosen.nr + 1 };
		size_t found = list.nr;

		best -= MIN_GAIN;
		for (size_t k = chosen.nr; k < list.nr; k++) {
			double value = INFINITY;

			swap(&list.items[chosen.nr], &list.items[k]);
			if (columns_overhead_pct(&next, data) <= limits->budget_pct)
				value = score(data, y, &next);
			swap(&list.items[chosen.nr], &list.items[k]);
			if (value < best) {
				best = value;
				found = k;
			}
		}
		if (found == list.nr)
			break;
		swap(&list.items[chosen.nr++], &list.items[found]);
	}
	free(y);
	return chosen;
}

struct columns nonlinear_choose(const struct dataset *data, const struct limits *limits)
{
	size_t rows = data->calls.rows;
	struct columns chosen;
	struct dataset sample;
	bool *keep;

	if (rows <= MAX_ROWS)
		return search(data, limits);
	keep = xcalloc(rows, sizeof(*keep));
	for (size_t i = 0; i < MAX_ROWS; i++)
		keep[i * rows / MAX_ROWS] = true;
	dataset_init_rows(&sample, data, keep);
	chosen = search(&sample, limits);
	dataset_clear(&sample);
	free(keep);
	return chosen;
}
