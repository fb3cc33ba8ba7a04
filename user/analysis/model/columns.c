// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/model/columns.h"
#include "util/api.h"

void columns_add(struct columns *columns, size_t col)
{
	columns->items = xreallocarray(columns->items, columns->nr + 1, sizeof(size_t));
	columns->items[columns->nr++] = col;
}

bool columns_have(const struct columns *columns, size_t col)
{
	for (size_t k = 0; k < columns->nr; k++)
		if (columns->items[k] == col)
			return true;
	return false;
}

double columns_overhead_pct(const struct columns *columns, const struct dataset *data)
{
	double sum = 0;

	for (size_t k = 0; k < columns->nr; k++)
		sum += data->overhead_pct[columns->items[k]];
	return sum;
}

void columns_extend(struct columns *columns, const struct columns *more, const struct dataset *data,
		    double budget_pct, size_t most)
{
	bool *have = xcalloc(data->calls.cols + 1, sizeof(*have));
	double spent_pct = columns_overhead_pct(columns, data);

	for (size_t k = 0; k < columns->nr; k++)
		have[columns->items[k]] = true;
	for (size_t k = 0; k < more->nr && columns->nr < most; k++) {
		size_t col = more->items[k];

		if (have[col] || spent_pct + data->overhead_pct[col] > budget_pct)
			continue;
		spent_pct += data->overhead_pct[col];
		columns_add(columns, col);
	}
	free(have);
}

struct columns columns_all(const struct dataset *data)
{
	struct columns all = { xcalloc(data->calls.cols + 1, sizeof(size_t)), data->calls.cols };

	for (size_t j = 0; j < all.nr; j++)
		all.items[j] = j;
	return all;
}

struct columns columns_varying(const struct dataset *data)
{
	struct columns columns = columns_all(data);

	columns.nr = 0;
	for (size_t j = 0; j < data->calls.cols; j++)
		if (vector_varies(matrix_col(&data->calls, j), data->calls.rows))
			columns.items[columns.nr++] = j;
	return columns;
}

void columns_sort(struct columns *columns, double *scores)
{
	size_t *order = vector_order(scores, columns->nr);
	double *sorted = vector_create(columns->nr);

	for (size_t k = 0; k < columns->nr; k++) {
		sorted[k] = scores[order[k]];
		order[k] = columns->items[order[k]];
	}
	for (size_t k = 0; k < columns->nr; k++) {
		scores[k] = sorted[k];
		columns->items[k] = order[k];
	}
	free(sorted);
	free(order);
}

void columns_sort_cheapest(struct columns *columns, const struct dataset *data)
{
	double *thrift = vector_create(columns->nr);

	for (size_t k = 0; k < columns->nr; k++)
		thrift[k] = -data->overhead_pct[columns->items[k]];
	columns_sort(columns, thrift);
	free(thrift);
}
