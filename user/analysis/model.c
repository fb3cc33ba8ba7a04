// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model.h"
#include "analysis/overlap.h"
#include "math/summary.h"
#include "util/alloc.h"

/* A surveyed recording whose model runs count no more than this was pruned already. */
#define MAX_SELECTED 32

struct runs model_runs(const struct recording *rec)
{
	bool modelled = recording_count_runs(rec, PHASE_MODEL);

	return runs_of_phase(rec, modelled ? PHASE_MODEL : PHASE_SURVEY);
}

struct strategy model_strategy(const struct recording *rec, const struct dataset *data)
{
	bool selected = recording_count_runs(rec, PHASE_SURVEY) && data->calls.cols <= MAX_SELECTED;
	bool too_few = data->calls.rows < MIN_VALIDATION_RUNS;

	return (struct strategy){ selected || too_few ? METHOD_ALL : METHOD_STEPWISE, INFINITY };
}

static int by_time_share(const void *a, const void *b)
{
	const struct model_term *x = a, *y = b;

	if (x->time_share_pct != y->time_share_pct)
		return x->time_share_pct < y->time_share_pct ? 1 : -1;
	return strcmp(x->name, y->name);
}

static void list_terms(struct model *model)
{
	const struct dataset *data = &model->data;
	double total_s = model->fit.constant_s;

	for (size_t k = 0; k < model->fit.columns.nr; k++) {
		struct model_term *term = array_push(model->terms, model->nr_terms);
		size_t col = model->fit.columns.items[k];

		term->name = model->runs.rec->functions[data->functions[col]].name;
		term->calls = dataset_mean_calls(data, col);
		term->ns_per_call = 1e9 * model->fit.call_s[k];
		term->overhead_pct = data->overhead_pct[col];
		total_s += term->calls * model->fit.call_s[k];
	}
	for (struct model_term *t = model->terms; t && t < model->terms + model->nr_terms; t++)
		t->time_share_pct = 100 * 1e-9 * t->calls * t->ns_per_call / total_s;
	if (model->terms)
		qsort(model->terms, model->nr_terms, sizeof(*model->terms), by_time_share);
}

/* Only a survey knows of all the calls. */
static double call_share_pct(const struct model *model)
{
	const struct recording *rec = model->runs.rec;
	struct runs survey = runs_of_phase(rec, PHASE_SURVEY);
	double *calls = runs_mean_calls(survey.nr ? &survey : &model->runs);
	double all = 0, counted = 0;

	for (size_t f = 0; f < rec->nr_functions; f++)
		all += calls[f];
	for (size_t k = 0; k < model->fit.columns.nr; k++)
		counted += calls[model->data.functions[model->fit.columns.items[k]]];
	free(calls);
	runs_clear(&survey);
	return 100 * counted / all;
}

static double full_r2(const struct model *model)
{
	struct strategy all = { METHOD_ALL, INFINITY };
	struct validation v;

	if (model->strategy.method == METHOD_ALL)
		return model->validation.r2;
	validation_init(&v, &model->data, &all);
	validation_clear(&v);
	return v.r2;
}

static void take_notes(struct model *model)
{
	const struct recording *rec = model->runs.rec;

	strlist_extend(&model->notes, &rec->notes);
	for (size_t f = 0; f < rec->nr_functions; f++)
		if (rec->functions[f].flags & FUNCTION_CLOCK)
			strlist_add(&model->clocks, rec->functions[f].name);
	if (model->runs.items[0]->phase == PHASE_SURVEY)
		strlist_add(&model->notes,
			    "There are no model runs, so this is a model of the survey runs, which were heavily probed.");
	if (!model->data.calls.cols)
		strlist_add(&model->notes,
			    "No function, clocks aside, was both counted in every run and called.");
}

int model_build(const struct recording *rec, const struct model_options *options,
		struct model *model, struct error *err)
{
	*model = (struct model){ .runs = model_runs(rec) };
	if (!model->runs.nr) {
		runs_clear(&model->runs);
		return error_set(err, -ENODATA,
				 "%s has no timed run with counts; add some with 'fncost record --append'",
				 rec->path);
	}
	dataset_init(&model->data, &model->runs);
	model->strategy = model_strategy(rec, &model->data);
	if (options->all)
		model->strategy.method = METHOD_ALL;
	else if (isfinite(options->budget_pct))
		model->strategy = (struct strategy){ METHOD_STEPWISE, options->budget_pct };

	fit_init(&model->fit, &model->data, strategy_choose(&model->strategy, &model->data));
	validation_init(&model->validation, &model->data, &model->strategy);
	model->r2_full = full_r2(model);
	model->call_share_pct = call_share_pct(model);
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
	strlist_clear(&model->clocks);
	strlist_clear(&model->notes);
}

static void predict_runs(const struct overlap *overlap, struct prediction *prediction)
{
	struct fit fit;

	fit_init(&fit, &overlap->base, columns_all(&overlap->base));
	prediction->nr = overlap->other.calls.rows;
	prediction->predicted_s = vector_create(prediction->nr);
	prediction->actual_s = vector_create(prediction->nr);
	for (size_t i = 0; i < prediction->nr; i++) {
		prediction->predicted_s[i] = fit_predict(&fit, &overlap->other, i);
		prediction->actual_s[i] = overlap->other.time_s[i];
	}
	fit_clear(&fit);
}

int model_predict(struct model *model, const struct recording *other,
		  struct prediction *prediction, struct error *err)
{
	const struct columns *columns = &model->fit.columns;
	uint32_t *functions = xcalloc(columns->nr + 1, sizeof(*functions));
	struct runs runs = model_runs(other);
	struct overlap overlap;
	int ret = 0;

	*prediction = (struct prediction){};
	for (size_t k = 0; k < columns->nr; k++)
		functions[k] = model->data.functions[columns->items[k]];
	overlap_init(&overlap, &model->runs, &runs, functions, columns->nr);
	if (!runs.nr)
		ret = error_set(err, -ENODATA, "%s has no timed run with counts", other->path);
	else if (columns->nr && !overlap.base.calls.cols)
		ret = error_set(err, -ENODATA,
				"%s counted none of the model's functions; record it with --like %s",
				other->path, model->runs.rec->path);
	else
		predict_runs(&overlap, prediction);
	overlap_note_missing(&overlap, other->path, &model->notes);
	overlap_clear(&overlap);
	runs_clear(&runs);
	free(functions);
	return ret;
}

void prediction_clear(struct prediction *prediction)
{
	free(prediction->predicted_s);
	free(prediction->actual_s);
	*prediction = (struct prediction){};
}
