// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/alternatives.h"
#include "util/api.h"

#define FRUGAL_FUNCTIONS 6
#define FRUGAL_SHARE 0.05
/* What frugality may cost. R2 alone would not do: from 0.999 to 0.97 is five times the error. */
#define MAX_R2_LOSS 0.03
#define MAX_ERROR_RATIO 1.5
/* The path takes every size up to the first, and then doubles up to the second. */
#define PATH_STEPS 8
#define PATH_DOUBLES 64

#define VARIED (CRITERION_BIT(CRITERION_ENTROPY) | CRITERION_BIT(CRITERION_COV))
#define MEASURED (VARIED | CRITERION_BIT(CRITERION_CORRELATION) | \
		  CRITERION_BIT(CRITERION_SIGNIFICANCE))

struct alternatives {
	const struct dataset *data;
	const struct model_options *options;
	unsigned int kinds;
	double *share_pct;	/* each column's, of all the calls that the recording knows of */
	const struct validation *all;
	struct validation *tried[CRITERION_BIT(NR_CRITERIA)];	/* by union, or NULL */
};

/* Only a survey knows of all the calls. */
static double *call_shares_pct(const struct runs *runs, const struct dataset *data)
{
	struct runs survey = runs_of_phase(runs->rec, PHASE_SURVEY);
	double *calls = runs_mean_calls(survey.nr ? &survey : runs);
	double *share_pct = vector_create(data->calls.cols), all = 0;

	for (size_t f = 0; f < runs->rec->nr_functions; f++)
		all += calls[f];
	for (size_t j = 0; j < data->calls.cols; j++)
		share_pct[j] = 100 * calls[data->functions[j]] / all;
	free(calls);
	runs_clear(&survey);
	return share_pct;
}

static double share_pct(const struct alternatives *a, const struct columns *columns)
{
	double sum = 0;

	for (size_t k = 0; k < columns->nr; k++)
		sum += a->share_pct[columns->items[k]];
	return sum;
}

/* With a linear model and, if a forest did better on these or on all, with a forest. */
static void search(const struct alternatives *a, struct limits within, struct validation *v)
{
	struct strategy strategy = { METHOD_STEPWISE, .limits = within };
	struct validation other;

	validation_init(v, a->data, &strategy, a->kinds);
	if (a->all->kind == KIND_FOREST || v->kind == KIND_FOREST)
		strategy.method = METHOD_NONLINEAR;
	/* In few runs, no one of several equal causes stands out from chance. */
	else if (a->all->quality == QUALITY_EXPLAINS && v->r2 < a->all->r2 - MAX_R2_LOSS)
		strategy.method = METHOD_EAGER;
	else
		return;
	validation_init(&other, a->data, &strategy, a->kinds);
	validation_replace_if(v, &other, validation_beats(&other, v));
}

/* The few functions that the times call for; or fewer and cheaper, if they do nearly as well. */
static void search_auto(const struct alternatives *a, struct validation *v)
{
	double budget_pct = a->options->budget_pct, least_r2;
	double frugal_pct = FRUGAL_SHARE * columns_overhead_pct(&a->all->choice.whole, a->data);
	struct limits limits = { fmin(budget_pct, frugal_pct), FRUGAL_FUNCTIONS };
	struct validation frugal;

	search(a, (struct limits){ budget_pct, MAX_CHOSEN }, v);
	if (v->choice.whole.nr <= limits.functions &&
	    columns_overhead_pct(&v->choice.whole, a->data) <= limits.budget_pct)
		return;
	search(a, limits, &frugal);
	least_r2 = fmin(fmax(v->r2, a->all->r2) - MAX_R2_LOSS, v->r2);
	validation_replace_if(v, &frugal, frugal.choice.whole.nr && frugal.r2 >= least_r2 &&
			      frugal.error_pct <= MAX_ERROR_RATIO * v->error_pct);
}

static struct validation *try_criterion(struct alternatives *a, enum criterion criterion)
{
	struct validation **v = &a->tried[CRITERION_BIT(criterion)];
	struct strategy strategy = {
		criterion == CRITERION_ALL ? METHOD_ALL : METHOD_CRITERION,
		{ .budget_pct = a->options->budget_pct }, criterion, a->options->static_scores,
	};

	if (*v)
		return *v;
	*v = xcalloc(1, sizeof(**v));
	if (criterion == CRITERION_AUTO)
		search_auto(a, *v);
	else
		validation_init(*v, a->data, &strategy, a->kinds);
	return *v;
}

static struct validation *try_union(struct alternatives *a, unsigned int criteria)
{
	struct choice choice = {};

	if (!(criteria & (criteria - 1)))
		return try_criterion(a, __builtin_ctz(criteria));
	if (a->tried[criteria])
		return a->tried[criteria];
	for (enum criterion c = 0; c < NR_CRITERIA; c++) {
		double budget_pct = c == CRITERION_ALL ? INFINITY : a->options->budget_pct;

		if (criteria & CRITERION_BIT(c))
			choice_extend(&choice, &try_criterion(a, c)->choice, a->data, budget_pct,
				      SIZE_MAX);
	}
	a->tried[criteria] = xcalloc(1, sizeof(struct validation));
	validation_init_choice(a->tried[criteria], a->data, choice, a->kinds);
	return a->tried[criteria];
}

static struct model_point point_of(const struct alternatives *a, const struct validation *v)
{
	return (struct model_point){
		.kind = v->kind,
		.nr_functions = v->choice.whole.nr,
		.call_share_pct = share_pct(a, &v->choice.whole),
		.r2 = v->r2,
		.residual_pct = v->residual_pct,
	};
}

/* Each fold takes its own choice first, and then what its fit of all the functions leant on. */
static struct model_point path_point(const struct alternatives *a, const struct validation *own,
				     size_t nr)
{
	struct choice choice = {};
	struct model_point point;
	struct validation v;

	choice_extend(&choice, &own->choice, a->data, INFINITY, nr);
	choice_extend(&choice, &a->all->choice, a->data, INFINITY, nr);
	validation_init_choice(&v, a->data, choice, KIND_BIT(own->kind));
	point = point_of(a, &v);
	point.call_share_pct = 0;
	for (size_t f = 0; f < v.nr_folds; f++)
		point.call_share_pct += share_pct(a, &v.choice.in_fold[f]) / (double)v.nr_folds;
	validation_clear(&v);
	return point;
}

static void trace_path(const struct alternatives *a, const struct validation *own,
		       struct model *model)
{
	size_t cols = a->data->calls.cols;

	for (size_t nr = 0; own->nr_folds && nr <= cols; nr++) {
		bool step = nr && (nr <= PATH_STEPS || (nr <= PATH_DOUBLES && !(nr & (nr - 1))));
		bool chosen = nr == own->choice.whole.nr;
		struct model_point point;

		if (chosen || nr == cols)
			point = point_of(a, chosen ? own : a->all);
		else if (step)
			point = path_point(a, own, nr);
		else
			continue;
		point.chosen = chosen;
		*array_push(model->path, model->nr_path) = point;
	}
}

static void list_one(struct alternatives *a, unsigned int criteria, struct model *model)
{
	struct model_point *point;

	for (size_t k = 0; k < model->nr_alternatives; k++)
		if (model->alternatives[k].criteria == criteria)
			return;
	point = array_push(model->alternatives, model->nr_alternatives);
	*point = point_of(a, try_union(a, criteria));
	point->criteria = criteria;
	point->chosen = criteria == model->criteria;
}

static void list_all(struct alternatives *a, struct model *model)
{
	for (enum criterion c = 0; c < CRITERION_ALL; c++)
		if (c != CRITERION_STATIC || a->options->static_scores)
			list_one(a, CRITERION_BIT(c), model);
	list_one(a, VARIED, model);
	list_one(a, MEASURED, model);
	list_one(a, model->criteria, model);
	list_one(a, CRITERION_BIT(CRITERION_ALL), model);
}

void alternatives_try(struct model *model, const struct model_options *options)
{
	struct alternatives a = {
		.data = &model->data, .options = options, .kinds = KIND_BIT(options->kind),
		.share_pct = call_shares_pct(&model->runs, &model->data),
	};

	if (options->any_kind)
		a.kinds = KIND_BIT(KIND_NNLS) | KIND_BIT(KIND_RIDGE) |
			  (model->runs.nr >= MIN_FOREST_RUNS ? KIND_BIT(KIND_FOREST) : 0);
	a.all = try_criterion(&a, CRITERION_ALL);
	model->r2_full = a.all->r2;
	model->kind_full = a.all->kind;
	model->validation = *try_union(&a, model->criteria);
	model->call_share_pct = share_pct(&a, &model->validation.choice.whole);
	if (options->path)
		trace_path(&a, &model->validation, model);
	if (options->alternatives)
		list_all(&a, model);

	for (unsigned int criteria = 0; criteria < ARRAY_SIZE(a.tried); criteria++) {
		if (a.tried[criteria] && criteria != model->criteria)
			validation_clear(a.tried[criteria]);
		free(a.tried[criteria]);
	}
	free(a.share_pct);
}
