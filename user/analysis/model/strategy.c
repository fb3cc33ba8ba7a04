// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/deterministic.h"
#include "analysis/model/diverse.h"
#include "analysis/model/nonlinear.h"
#include "analysis/model/strategy.h"

/* The rest of the budget is kept for diversity. */
#define STEPWISE_BUDGET 0.8

/* Add what else the times call for. The search gets the @columns for nothing. */
static void stepwise_extend(struct columns *columns, const struct dataset *data, double budget_pct)
{
	struct limits limits = { fmax(0, budget_pct - columns_overhead_pct(columns, data)), MAX_CHOSEN };
	struct dataset paid = *data;
	struct columns more;

	paid.overhead_pct = vector_create(data->calls.cols);
	for (size_t j = 0; j < data->calls.cols; j++)
		paid.overhead_pct[j] = columns_have(columns, j) ? 0 : data->overhead_pct[j];
	more = stepwise_choose(&paid, &limits, true);
	columns_extend(columns, &more, data, INFINITY, SIZE_MAX);
	free(more.items);
	free(paid.overhead_pct);
}

struct columns strategy_choose(const struct strategy *strategy, const struct dataset *data)
{
	double budget_pct = strategy->limits.budget_pct;
	struct columns columns = {}, best;

	switch (strategy->method) {
	case METHOD_STEPWISE:
	case METHOD_EAGER:
		return stepwise_choose(data, &strategy->limits, strategy->method == METHOD_EAGER);
	case METHOD_NONLINEAR:
		return nonlinear_choose(data, &strategy->limits);
	case METHOD_DIVERSE:
		columns = deterministic_choose(data, budget_pct);
		stepwise_extend(&columns, data, STEPWISE_BUDGET * budget_pct);
		diverse_extend(&columns, data, budget_pct);
		return columns;
	case METHOD_CRITERION:
		best = criterion_choose(strategy->criterion, data, strategy->static_scores);
		columns_extend(&columns, &best, data, budget_pct, SIZE_MAX);
		free(best.items);
		return columns;
	default:
		return columns_all(data);
	}
}
