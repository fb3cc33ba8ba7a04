// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/diverse.h"
#include "analysis/stepwise.h"
#include "analysis/validate.h"
#include "math/folds.h"
#include "math/summary.h"
#include "util/alloc.h"

#define FOLDS 5
/* Small tables can afford more folds, which lose fewer runs to each. */
#define SMALL_FOLDS 10
#define SMALL_COLUMNS 64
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

struct columns strategy_choose(const struct strategy *strategy, const struct dataset *data)
{
	struct columns columns;

	if (strategy->method == METHOD_ALL)
		return columns_all(data);
	if (strategy->method == METHOD_STEPWISE)
		return stepwise_choose(data, strategy->budget_pct, false);
	columns = stepwise_choose(data, STEPWISE_BUDGET * strategy->budget_pct, true);
	diverse_extend(&columns, data, strategy->budget_pct);
	return columns;
}

static void predict_held_out(const struct dataset *data, const struct strategy *strategy,
			     enum kind kind, double *predicted_s)
{
	size_t rows = data->calls.rows;
	size_t folds = data->calls.cols <= SMALL_COLUMNS ? SMALL_FOLDS : FOLDS;
	size_t *fold = folds_deal(rows, folds, 1);
	bool *keep = xcalloc(rows, sizeof(*keep));

	for (size_t f = 0; f < folds && f < rows; f++) {
		struct dataset train;
		struct fit fit;

		for (size_t i = 0; i < rows; i++)
			keep[i] = fold[i] != f;
		dataset_init_rows(&train, data, keep);
		fit_init_kind(&fit, &train, strategy_choose(strategy, &train), kind);
		for (size_t i = 0; i < rows; i++)
			if (!keep[i])
				predicted_s[i] = fit_predict(&fit, data, i);
		fit_clear(&fit);
		dataset_clear(&train);
	}
	free(keep);
	free(fold);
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

void validation_init_kind(struct validation *v, const struct dataset *data,
			  const struct strategy *strategy, enum kind kind)
{
	size_t rows = data->calls.rows;

	*v = (struct validation){ .r2 = NAN, .residual_pct = NAN, .error_pct = NAN,
				  .spread_pct = log_spread_pct(data->time_s, NULL, rows) };
	if (rows < MIN_VALIDATION_RUNS)
		return;
	v->predicted_s = vector_create(rows);
	predict_held_out(data, strategy, kind, v->predicted_s);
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

void validation_init(struct validation *v, const struct dataset *data,
		     const struct strategy *strategy)
{
	validation_init_kind(v, data, strategy, KIND_NNLS);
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
