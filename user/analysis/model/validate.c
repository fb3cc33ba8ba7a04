// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/diverse.h"
#include "analysis/model/markers.h"
#include "analysis/model/stepwise.h"
#include "analysis/model/validate.h"
#include "math/summary.h"

/* The rest of the budget is kept for diversity. */
#define STEPWISE_BUDGET 0.8
#define MIN_R2 0.3
#define STEADY_PCT 1.0
/* Errors closer than this differ by the luck of the folds. */
#define CLEAR_GAIN 0.9

const char *quality_name(enum quality quality)
{
	static const char *const names[] = { "unknown", "explains", "steady", "nothing" };

	return names[quality];
}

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
	for (size_t k = 0; k < more.nr; k++)
		if (!columns_have(columns, more.items[k]))
			columns_add(columns, more.items[k]);
	free(more.items);
	free(paid.overhead_pct);
}

struct columns strategy_choose(const struct strategy *strategy, const struct dataset *data)
{
	struct columns columns;

	if (strategy->method == METHOD_ALL)
		return columns_all(data);
	if (strategy->method == METHOD_STEPWISE)
		return stepwise_choose(data, &(struct limits){ strategy->budget_pct, MAX_CHOSEN }, false);
	columns = markers_choose(data, strategy->budget_pct);
	stepwise_extend(&columns, data, STEPWISE_BUDGET * strategy->budget_pct);
	diverse_extend(&columns, data, strategy->budget_pct);
	return columns;
}

static void predict_fold(const struct dataset *data, struct columns *columns, size_t fold,
			 enum kind kind, double *predicted_s)
{
	bool *others = choice_fold_rows(data, fold, false), *own = choice_fold_rows(data, fold, true);
	struct dataset train, test;
	double *influence;
	struct fit fit;

	/* The order that a forest takes them in, and that settles ties of influence. */
	columns_sort_cheapest(columns, data);
	dataset_init_part(&train, data, others, columns->items, columns->nr);
	dataset_init_part(&test, data, own, columns->items, columns->nr);
	fit_init_kind(&fit, &train, columns_all(&train), kind);
	for (size_t i = 0, row = 0; i < data->calls.rows; i++)
		if (own[i])
			predicted_s[i] = fit_predict(&fit, &test, row++);
	influence = fit_influence(&fit, &train);
	columns_sort(columns, influence);
	free(influence);
	fit_clear(&fit);
	dataset_clear(&test);
	dataset_clear(&train);
	free(own);
	free(others);
}

static double log_spread_pct(const double *time_s, const double *reference_s, size_t n)
{
	double *ratio = vector_create(n), spread;

	for (size_t i = 0; i < n; i++)
		ratio[i] = log(time_s[i] / (reference_s ? reference_s[i] : 1));
	spread = 100 * summary_sd(ratio, n);
	free(ratio);
	return spread;
}

void validation_init_choice(struct validation *v, const struct dataset *data,
			    struct choice *choice, enum kind kind)
{
	size_t rows = data->calls.rows;

	*v = (struct validation){ .r2 = NAN, .residual_pct = NAN, .error_pct = NAN,
				  .spread_pct = log_spread_pct(data->time_s, NULL, rows) };
	if (!choice->nr_folds)
		return;
	v->predicted_s = vector_create(rows);
	for (size_t f = 0; f < choice->nr_folds; f++)
		predict_fold(data, &choice->in_fold[f], f, kind, v->predicted_s);
	v->r2 = summary_r2(data->time_s, v->predicted_s, rows);
	v->residual_pct = log_spread_pct(data->time_s, v->predicted_s, rows);
	v->error_pct = 0;
	for (size_t i = 0; i < rows; i++)
		v->error_pct += 100 * fabs(log(data->time_s[i] / v->predicted_s[i])) / (double)rows;
	/* One stalled run can ruin R2, while the others are predicted well. */
	if (v->r2 >= MIN_R2 || v->residual_pct < sqrt(1 - MIN_R2) * v->spread_pct)
		v->quality = QUALITY_EXPLAINS;
	else
		v->quality = v->spread_pct < STEADY_PCT ? QUALITY_STEADY : QUALITY_NOTHING;
}

static struct columns choose(const struct dataset *data, const void *strategy)
{
	return strategy_choose(strategy, data);
}

void validation_init_kind(struct validation *v, const struct dataset *data,
			  const struct strategy *strategy, enum kind kind)
{
	struct choice choice;

	if (strategy->method == METHOD_ALL)
		choice_init_all(&choice, data);
	else
		choice_init_folds(&choice, data, choose, strategy);
	validation_init_choice(v, data, &choice, kind);
	choice_clear(&choice);
}

void validation_init(struct validation *v, const struct dataset *data,
		     const struct strategy *strategy)
{
	validation_init_kind(v, data, strategy, KIND_NNLS);
}

void validation_copy(struct validation *to, const struct validation *from,
		     const struct dataset *data)
{
	*to = *from;
	if (!from->predicted_s)
		return;
	to->predicted_s = vector_create(data->calls.rows);
	vector_add(to->predicted_s, 1, from->predicted_s, data->calls.rows);
}

bool validation_beats(const struct validation *v, const struct validation *simpler)
{
	return v->error_pct < CLEAR_GAIN * simpler->error_pct;
}

void validation_clear(struct validation *v)
{
	free(v->predicted_s);
	v->predicted_s = NULL;
}
