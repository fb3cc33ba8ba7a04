/* SPDX-License-Identifier: GPL-2.0 */
/* Columns of a dataset, in the order in which they were chosen. */
#ifndef FNCOST_ANALYSIS_MODEL_COLUMNS_H
#define FNCOST_ANALYSIS_MODEL_COLUMNS_H

#include "analysis/runs/api.h"

struct columns {
	size_t *items;
	size_t nr;
};

void columns_add(struct columns *columns, size_t col);
bool columns_have(const struct columns *columns, size_t col);
double columns_overhead_pct(const struct columns *columns, const struct dataset *data);
/* Add those of @more, in their order, that are new, and fit the budget and @most in all. */
void columns_extend(struct columns *columns, const struct columns *more, const struct dataset *data,
		    double budget_pct, size_t most);
struct columns columns_all(const struct dataset *data);
/* Those whose count is not the same in every run. */
struct columns columns_varying(const struct dataset *data);
/* Sort @columns, and @scores with them, from the highest score. Ties keep their order. */
void columns_sort(struct columns *columns, double *scores);
void columns_sort_cheapest(struct columns *columns, const struct dataset *data);

#endif
