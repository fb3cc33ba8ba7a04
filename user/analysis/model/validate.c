// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/validate.h"
#include "math/api.h"
#include "util/api.h"

#define FOLDS 5
/* Small tables can afford more folds, which lose fewer runs to each. */
#define SMALL_COLUMNS 64
#define MIN_R2 0.3
#define STEADY_PCT 1.0
/* Errors closer than this differ by the luck of the folds. */
#define CLEAR_GAIN 0.9

const char *quality_name(enum quality quality)
{
	static const char *const names[] = { "unknown", "explains", "steady", "nothing" };

	return names[quality];
}

static size_t count_folds(const struct dataset *data)
{
	size_t folds = data->calls.cols <= SMALL_COLUMNS ? MAX_FOLDS : FOLDS;

	if (data->calls.rows < MIN_VALIDATION_RUNS)
		return 0;
	return folds < data->calls.rows ? folds : data->calls.rows;
}

/* Whether each run is in @fold or, without @inside, whether it is not; for free(). */
static bool *fold_rows(const struct dataset *data, size_t fold, bool inside)
{
	size_t *dealt = folds_deal(data->calls.rows, count_folds(data), 1);
	bool *rows = xcalloc(data->calls.rows, sizeof(*rows));

	for (size_t i = 0; i < data->calls.rows; i++)
		rows[i] = (dealt[i] == fold) == inside;
	free(dealt);
	return rows;
}

void choice_extend(struct choice *choice, const struct choice *more, const struct dataset *data,
		   double budget_pct, size_t most)
{
	columns_extend(&choice->whole, &more->whole, data, budget_pct, most);
	for (size_t f = 0; f < count_folds(data); f++)
		columns_extend(&choice->in_fold[f], &more->in_fold[f], data, budget_pct, most);
}

static void choice_clear(struct choice *choice)
{
	free(choice->whole.items);
	for (size_t f = 0; f < MAX_FOLDS; f++)
		free(choice->in_fold[f].items);
}

static struct columns choose_without(const struct strategy *strategy, const struct dataset *data,
				     size_t fold)
{
	struct columns columns;
	struct dataset train;
	bool *keep;

	if (strategy->method == METHOD_ALL)
		return columns_all(data);
	keep = fold_rows(data, fold, false);
	dataset_init_rows(&train, data, keep);
	columns = strategy_choose(strategy, &train);
	dataset_clear(&train);
	free(keep);
	return columns;
}

static void predict_fold(const struct dataset *data, struct columns *columns, size_t fold,
			 enum kind kind, double *predicted_s)
{
	bool *others = fold_rows(data, fold, false), *own = fold_rows(data, fold, true);
	struct dataset train, test;
	double *influence;
	struct fit fit;

	/* The order that a forest takes them in, and that settles ties of influence. */
	columns_sort_cheapest(columns, data);
	dataset_init_part(&train, data, others, columns->items, columns->nr);
	dataset_init_part(&test, data, own, columns->items, columns->nr);
	fit_init(&fit, &train, NULL, kind);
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

double *validation_errors(const struct validation *v, const struct dataset *data)
{
	double *errors = vector_create(data->calls.rows);

	for (size_t i = 0; i < data->calls.rows; i++)
		errors[i] = v->predicted_s ? fabs(log(data->time_s[i] / v->predicted_s[i])) : NAN;
	return errors;
}

static struct validation validate(const struct dataset *data, const struct choice *choice,
				  enum kind kind)
{
	size_t rows = data->calls.rows;
	struct validation v = {
		.nr_folds = count_folds(data), .kind = kind,
		.r2 = NAN, .residual_pct = NAN, .error_pct = NAN,
		.spread_pct = log_spread_pct(data->time_s, NULL, rows),
	};
	double *errors;

	choice_extend(&v.choice, choice, data, INFINITY, SIZE_MAX);
	if (!v.nr_folds)
		return v;
	v.predicted_s = vector_create(rows);
	for (size_t f = 0; f < v.nr_folds; f++)
		predict_fold(data, &v.choice.in_fold[f], f, kind, v.predicted_s);
	v.r2 = summary_r2(data->time_s, v.predicted_s, rows);
	v.residual_pct = log_spread_pct(data->time_s, v.predicted_s, rows);
	errors = validation_errors(&v, data);
	v.error_pct = 100 * summary_mean(errors, rows);
	free(errors);
	/* One stalled run can ruin R2, while the others are predicted well. */
	if (v.r2 >= MIN_R2 || v.residual_pct < sqrt(1 - MIN_R2) * v.spread_pct)
		v.quality = QUALITY_EXPLAINS;
	else
		v.quality = v.spread_pct < STEADY_PCT ? QUALITY_STEADY : QUALITY_NOTHING;
	return v;
}

void validation_init_choice(struct validation *v, const struct dataset *data, struct choice choice,
			    unsigned int kinds)
{
	double r2[NR_KINDS], error_pct[NR_KINDS];

	*v = (struct validation){ .kind = NR_KINDS };
	for (enum kind kind = 0; kind < NR_KINDS; kind++) {
		struct validation next = { .r2 = NAN, .error_pct = NAN };

		if (kinds & KIND_BIT(kind)) {
			next = validate(data, &choice, kind);
			validation_replace_if(v, &next,
					      v->kind == NR_KINDS || validation_beats(&next, v));
		}
		r2[kind] = next.r2;
		error_pct[kind] = next.error_pct;
	}
	memcpy(v->kind_r2, r2, sizeof(r2));
	memcpy(v->kind_error_pct, error_pct, sizeof(error_pct));
	choice_clear(&choice);
}

void validation_init(struct validation *v, const struct dataset *data,
		     const struct strategy *strategy, unsigned int kinds)
{
	struct choice choice = { .whole = strategy_choose(strategy, data) };

	for (size_t f = 0; f < count_folds(data); f++)
		choice.in_fold[f] = choose_without(strategy, data, f);
	validation_init_choice(v, data, choice, kinds);
}

void validation_clear(struct validation *v)
{
	choice_clear(&v->choice);
	free(v->predicted_s);
}

bool validation_beats(const struct validation *v, const struct validation *simpler)
{
	return v->error_pct < CLEAR_GAIN * simpler->error_pct;
}

void validation_replace_if(struct validation *v, struct validation *other, bool better)
{
	validation_clear(better ? v : other);
	if (better)
		*v = *other;
}
