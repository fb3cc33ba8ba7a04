// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/model/choice.h"
#include "math/folds.h"
#include "util/alloc.h"

#define FOLDS 5
/* Small tables can afford more folds, which lose fewer runs to each. */
#define SMALL_COLUMNS 64

static size_t count_folds(const struct dataset *data)
{
	size_t folds = data->calls.cols <= SMALL_COLUMNS ? MAX_FOLDS : FOLDS;

	if (data->calls.rows < MIN_VALIDATION_RUNS)
		return 0;
	return folds < data->calls.rows ? folds : data->calls.rows;
}

bool *choice_fold_rows(const struct dataset *data, size_t fold, bool inside)
{
	size_t *dealt = folds_deal(data->calls.rows, count_folds(data), 1);
	bool *rows = xcalloc(data->calls.rows, sizeof(*rows));

	for (size_t i = 0; i < data->calls.rows; i++)
		rows[i] = (dealt[i] == fold) == inside;
	free(dealt);
	return rows;
}

void choice_init(struct choice *choice, const struct dataset *data)
{
	*choice = (struct choice){ .nr_folds = count_folds(data) };
}

void choice_init_all(struct choice *choice, const struct dataset *data)
{
	choice_init(choice, data);
	choice->whole = columns_all(data);
	for (size_t f = 0; f < choice->nr_folds; f++)
		choice->in_fold[f] = columns_all(data);
}

void choice_init_folds(struct choice *choice, const struct dataset *data, choice_fn *choose,
		       const void *context)
{
	choice_init(choice, data);
	for (size_t f = 0; f < choice->nr_folds; f++) {
		bool *keep = choice_fold_rows(data, f, false);
		struct dataset train;

		dataset_init_rows(&train, data, keep);
		choice->in_fold[f] = choose(&train, context);
		dataset_clear(&train);
		free(keep);
	}
}

void choice_init_by(struct choice *choice, const struct dataset *data, choice_fn *choose,
		    const void *context)
{
	choice_init_folds(choice, data, choose, context);
	choice->whole = choose(data, context);
}

void choice_clear(struct choice *choice)
{
	free(choice->whole.items);
	for (size_t f = 0; f < choice->nr_folds; f++)
		free(choice->in_fold[f].items);
	*choice = (struct choice){};
}

static void extend(struct columns *columns, const struct columns *more, const struct dataset *data,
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

void choice_extend(struct choice *choice, const struct choice *more, const struct dataset *data,
		   double budget_pct, size_t most)
{
	extend(&choice->whole, &more->whole, data, budget_pct, most);
	for (size_t f = 0; f < choice->nr_folds; f++)
		extend(&choice->in_fold[f], &more->in_fold[f], data, budget_pct, most);
}
