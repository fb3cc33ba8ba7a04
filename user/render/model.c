// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/json.h"
#include "render/model.h"
#include "render/text.h"

#define NAME_WIDTH 34

static const char *selection_name(const struct model *model)
{
	return model->strategy.method == METHOD_ALL ? "all" : "auto";
}

static void print_r2(FILE *out, const char *label, double r2)
{
	if (isfinite(r2))
		fprintf(out, "  %-30s %.4f\n", label, r2);
	else
		fprintf(out, "  %-30s %s\n", label, TEXT_MISSING);
}

static void print_quality(FILE *out, const struct model *model)
{
	const struct validation *v = &model->validation;

	print_r2(out, "R2, held out", v->r2);
	if (model->strategy.method != METHOD_ALL)
		print_r2(out, "R2 with every function", model->r2_full);
	fprintf(out, "  %-30s %s\n", "spread of the times", text_percent(v->spread_pct).s);
	fprintf(out, "  %-30s %s\n", "spread of the residuals", text_percent(v->residual_pct).s);
	fprintf(out, "  %-30s %s\n", "share of the calls", text_percent(model->call_share_pct).s);
	fprintf(out, "  %-30s %s", "overhead of counting", text_percent(model->overhead_pct).s);
	if (model->overhead_assumed)
		fprintf(out, " (assuming %d ns a call)", ASSUMED_PROBE_NS);
	fputs("\n\n", out);

	if (v->quality == QUALITY_UNKNOWN)
		text_wrap(out, "", "Too few runs to test the model: it takes at least %d.",
			  MIN_VALIDATION_RUNS);
	else if (v->quality == QUALITY_STEADY)
		text_wrap(out, "",
			  "The times hardly vary, so there is little to explain and R2 says little.");
	else if (v->quality == QUALITY_NOTHING)
		text_wrap(out, "",
			  "The counts explain nothing: the times vary for some other reason, such as work in user space, I/O or other load%s.",
			  isfinite(model->strategy.budget_pct) ? ", or --budget is too small" : "");
	if (v->quality != QUALITY_EXPLAINS)
		fputc('\n', out);
}

static void print_terms(FILE *out, const struct model *model)
{
	fprintf(out, "  %-*s %12s %11s %9s\n", NAME_WIDTH, "function", "calls/run", "time/call",
		"of time");
	for (size_t k = 0; k < model->nr_terms; k++) {
		const struct model_term *term = &model->terms[k];

		text_print_name(out, "  ", term->name, NAME_WIDTH);
		fprintf(out, " %12s %11s %9s\n", text_count(term->calls).s,
			text_duration(term->ns_per_call).s, text_percent(term->time_share_pct).s);
	}
	if (model->fit.constant_s > 0)
		fprintf(out, "  %-*s %12s %11s\n", NAME_WIDTH, "(constant)", "",
			text_duration(1e9 * model->fit.constant_s).s);
	fputc('\n', out);
	text_wrap(out, "", "A function's time stands for all the work that goes with its calls.");
}

static void print_prediction(FILE *out, const struct prediction *p)
{
	fprintf(out, "\n  %6s %12s %12s %10s\n", "run", "predicted", "actual", "off by");
	for (size_t i = 0; i < p->nr; i++)
		fprintf(out, "  %6zu %12s %12s %10s\n", i + 1,
			text_duration(1e9 * p->predicted_s[i]).s,
			text_duration(1e9 * p->actual_s[i]).s,
			text_change(100 * (p->actual_s[i] / p->predicted_s[i] - 1)).s);
}

void model_print_text(FILE *out, const struct model *model, const struct prediction *prediction)
{
	size_t candidates = model->data.calls.cols;

	text_wrap(out, "", "Model of %s: %zu run%s, %zu of %zu function%s",
		  model->runs.rec->path, model->runs.nr, text_plural(model->runs.nr),
		  model->nr_terms, candidates, text_plural(candidates));
	fputc('\n', out);
	print_quality(out, model);
	print_terms(out, model);
	if (model->clocks.nr)
		text_wrap(out, "", "Left out: %zu clock%s, whose calls follow time.",
			  model->clocks.nr, text_plural(model->clocks.nr));
	for (size_t i = 0; i < model->notes.nr; i++)
		text_wrap(out, "Note: ", "%s", model->notes.items[i]);
	if (prediction)
		print_prediction(out, prediction);
}

static json_t *term_json(const struct model_term *term)
{
	json_t *object = json_object();

	json_put_text(object, "name", term->name);
	json_put_number(object, "calls", term->calls);
	json_put_number(object, "weight_ns", term->ns_per_call);
	json_put_number(object, "time_share_pct", term->time_share_pct);
	json_put_number(object, "overhead_pct", term->overhead_pct);
	return object;
}

static json_t *numbers_json(const double *values, size_t nr)
{
	json_t *array = json_array();

	for (size_t i = 0; i < nr; i++)
		json_array_append_new(array, json_measured(values[i]));
	return array;
}

void model_print_json(FILE *out, const struct model *model, const struct prediction *prediction)
{
	json_t *root = json_object(), *functions;

	json_put_text(root, "kind", "nnls");
	json_put_text(root, "select", selection_name(model));
	json_put_number(root, "runs", (double)model->runs.nr);
	json_put_text(root, "quality", quality_name(model->validation.quality));
	json_put_number(root, "r2", model->validation.r2);
	json_put_number(root, "r2_full", model->r2_full);
	json_put_number(root, "spread_pct", model->validation.spread_pct);
	json_put_number(root, "residual_pct", model->validation.residual_pct);
	json_put_number(root, "call_share_pct", model->call_share_pct);
	json_put_number(root, "overhead_pct", model->overhead_pct);
	json_put(root, "overhead_assumed", json_boolean(model->overhead_assumed));
	json_put_number(root, "constant_s", model->fit.constant_s);
	functions = json_put(root, "functions", json_array());
	for (size_t k = 0; k < model->nr_terms; k++)
		json_array_append_new(functions, term_json(&model->terms[k]));
	json_put(root, "clocks", json_texts(&model->clocks));
	json_put(root, "notes", json_texts(&model->notes));
	if (prediction) {
		json_put(root, "predictions", numbers_json(prediction->predicted_s, prediction->nr));
		json_put(root, "actuals", numbers_json(prediction->actual_s, prediction->nr));
	}
	json_print(out, root);
}
