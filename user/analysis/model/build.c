// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/alternatives.h"
#include "analysis/model/build.h"
#include "math/api.h"
#include "recording/api.h"
#include "util/api.h"

/* A surveyed recording whose model runs count no more than this was pruned already. */
#define MAX_SELECTED 32
/* Runs last a set time if their work varies this many times as much as their times. */
#define SET_TIME_RATIO 2

#define AUTO CRITERION_BIT(CRITERION_AUTO)
#define ALL CRITERION_BIT(CRITERION_ALL)

/* Only the survey has all the functions for a criterion to choose from. */
static struct runs choose_runs(const struct recording *rec, const struct model_options *options)
{
	bool among_all = options->alternatives || options->criteria & ~(AUTO | ALL);

	return runs_choose(rec, among_all ? FOR_CALLS : FOR_TIMES, run_is_timed, NULL);
}

static unsigned int choose_criteria(const struct model *model, const struct model_options *options)
{
	bool selected = recording_count_runs(model->runs.rec, PHASE_SURVEY) &&
			model->data.calls.cols <= MAX_SELECTED;
	bool too_few = model->runs.nr < MIN_VALIDATION_RUNS;
	unsigned int criteria = options->criteria ?: AUTO;

	if (criteria == AUTO && !isfinite(options->budget_pct) && (selected || too_few))
		return ALL;
	return criteria;
}

/* The typical work of runs that last a set time, and NAN for any others. */
static double set_time_work(const struct runs *runs, const struct dataset *data)
{
	double *time = dataset_log_times(data), *work = vector_create(runs->nr), typical = NAN;

	for (size_t i = 0; i < runs->nr; i++)
		work[i] = log(run_work(runs->rec, runs->items[i]));
	if (summary_sd(work, runs->nr) > SET_TIME_RATIO * summary_sd(time, runs->nr))
		typical = exp(summary_mean(work, runs->nr));
	free(work);
	free(time);
	return typical;
}

static double weight_of(const struct model_term *term)
{
	return isnan(term->importance_pct) ? fabs(term->time_share_pct) : term->importance_pct;
}

static int by_weight(const void *a, const void *b)
{
	const struct model_term *x = a, *y = b;

	if (weight_of(x) != weight_of(y))
		return weight_of(x) < weight_of(y) ? 1 : -1;
	return strcmp(x->name, y->name);
}

static void list_terms(struct model *model)
{
	const struct dataset *data = &model->data;
	const struct fit *fit = &model->fit;
	bool forest = fit->kind == KIND_FOREST;
	double total_s = fit->constant_s;

	for (size_t k = 0; k < fit->columns.nr; k++) {
		struct model_term *term = array_push(model->terms, model->nr_terms);
		size_t col = fit->columns.items[k];

		term->name = model->runs.rec->functions[data->functions[col]].name;
		term->calls = dataset_mean_calls(data, col);
		term->ns_per_call = forest ? NAN : 1e9 * fit->call_s[k];
		term->importance_pct = forest ? 100 * fit->forest.importance[k] : NAN;
		term->overhead_pct = data->overhead_pct[col];
		total_s += term->calls * fit->call_s[k];
	}
	for (struct model_term *t = model->terms; t && t < model->terms + model->nr_terms; t++)
		t->time_share_pct = 100 * 1e-9 * t->calls * t->ns_per_call / total_s;
	if (model->terms)
		qsort(model->terms, model->nr_terms, sizeof(*model->terms), by_weight);
}

static void note_constants(struct model *model)
{
	struct columns varying = columns_varying(&model->data);
	size_t cols = model->data.calls.cols, nr = cols - varying.nr, first = 0;

	while (first < varying.nr && varying.items[first] == first)
		first++;
	free(varying.items);
	if (!nr || model->runs.nr < 2)
		return;
	if (!varying.nr)
		strlist_add(&model->notes,
			    "Every count is constant, so none can explain the times. Vary the work, as with 'fncost record --param'.");
	else
		strlist_addf(&model->notes,
			     "%zu of the %zu counts, such as that of %s, %s constant: the same in every run, and so of no use to a model.",
			     nr, cols, model->runs.rec->functions[model->data.functions[first]].name,
			     nr > 1 ? "are" : "is");
}

static void take_notes(struct model *model)
{
	const struct recording *rec = model->runs.rec;

	strlist_extend(&model->notes, &rec->notes);
	for (size_t f = 0; f < rec->nr_functions; f++)
		if (rec->functions[f].flags & FUNCTION_TIME_DRIVEN)
			strlist_add(&model->time_driven, rec->functions[f].name);
	if (model->runs.phase == PHASE_SURVEY)
		strlist_addf(&model->notes,
			     "%s, so this is a model of the survey runs, which were heavily probed.",
			     recording_count_runs(rec, PHASE_MODEL) ?
			     "The criteria choose among all the functions" : "There are no model runs");
	if (isfinite(model->work))
		strlist_addf(&model->notes,
			     "The runs last a set time, so each was scaled to %.4g units of the benchmark's work.",
			     model->work);
	if (!model->data.calls.cols)
		strlist_add(&model->notes,
			    "No function, time-driven ones aside, was both counted in every run and called.");
	else if (!model->nr_terms)
		strlist_add(&model->notes, "No function was chosen, so the model is a constant.");
	note_constants(model);
}

static int check(const struct model *model, const struct model_options *options, struct error *err)
{
	const char *path = model->runs.rec->path;

	if (!model->runs.nr)
		return error_set(err, -ENODATA,
				 "%s has no timed run with counts; add some with 'fncost record --append'",
				 path);
	if ((options->alternatives || options->criteria & CRITERION_BIT(CRITERION_CORRELATION)) &&
	    model->data.calls.cols > MAX_CORRELATED)
		return error_set(err, -E2BIG,
				 "%s has %zu functions that ran, and correlation takes at most %d",
				 path, model->data.calls.cols, MAX_CORRELATED);
	if (options->criteria & CRITERION_BIT(CRITERION_STATIC) && !options->static_scores)
		return error_set(err, -EINVAL, "the static criterion needs a binary");
	return 0;
}

int model_build(const struct recording *rec, const struct model_options *options,
		struct model *model, struct error *err)
{
	unsigned int timed = CRITERION_BIT(CRITERION_ENTROPY) | CRITERION_BIT(CRITERION_COV);
	int ret;

	*model = (struct model){ .runs = choose_runs(rec, options),
				 .budget_pct = options->budget_pct };
	dataset_init(&model->data, &model->runs);
	ret = check(model, options, err);
	if (ret) {
		model_clear(model);
		return ret;
	}
	if (options->alternatives || options->criteria & timed)
		dataset_add_self_times(&model->data, &model->runs);
	model->work = set_time_work(&model->runs, &model->data);
	if (isfinite(model->work))
		dataset_scale_work(&model->data, &model->runs, model->work);
	model->criteria = choose_criteria(model, options);

	alternatives_try(model, options);
	fit_init(&model->fit, &model->data, &model->validation.choice.whole,
		 model->validation.kind);
	model->overhead_pct = columns_overhead_pct(&model->fit.columns, &model->data);
	model->overhead_assumed = !(model->runs.items[0]->probe_ns > 0);
	list_terms(model);
	take_notes(model);
	return 0;
}

void model_clear(struct model *model)
{
	runs_clear(&model->runs);
	dataset_clear(&model->data);
	fit_clear(&model->fit);
	validation_clear(&model->validation);
	free(model->terms);
	free(model->path);
	free(model->alternatives);
	strlist_clear(&model->time_driven);
	strlist_clear(&model->notes);
}
