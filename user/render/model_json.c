// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/json.h"
#include "render/model.h"

static void put_criteria(json_t *object, unsigned int criteria)
{
	char *name = criteria_name(criteria);

	json_put_text(object, "select", name);
	free(name);
}

static void put_terms(json_t *root, const struct model *model)
{
	json_t *array = json_put(root, "functions", json_array());

	for (size_t k = 0; k < model->nr_terms; k++) {
		const struct model_term *term = &model->terms[k];
		json_t *object = json_add_object(array);

		json_put_text(object, "name", term->name);
		json_put_number(object, "calls", term->calls);
		json_put_number(object, "weight_ns", term->ns_per_call);
		json_put_number(object, "time_share_pct", term->time_share_pct);
		json_put_number(object, "importance_pct", term->importance_pct);
		json_put_number(object, "overhead_pct", term->overhead_pct);
	}
}

static void put_kinds(json_t *root, const struct model *model)
{
	json_t *array = json_put(root, "kinds", json_array());

	for (enum kind kind = 0; kind < NR_KINDS; kind++) {
		json_t *object = json_add_object(array);

		json_put_text(object, "kind", kind_name(kind));
		json_put_number(object, "r2", model->validation.kind_r2[kind]);
		json_put_number(object, "error_pct", model->validation.kind_error_pct[kind]);
	}
}

static void put_points(json_t *root, const char *key, const struct model_point *points, size_t nr)
{
	json_t *array = json_put(root, key, json_array());

	for (size_t k = 0; k < nr; k++) {
		json_t *object = json_add_object(array);

		if (points[k].criteria)
			put_criteria(object, points[k].criteria);
		json_put_text(object, "kind", kind_name(points[k].kind));
		json_put_number(object, "functions", (double)points[k].nr_functions);
		json_put_number(object, "call_share_pct", points[k].call_share_pct);
		json_put_number(object, "r2", points[k].r2);
		json_put_number(object, "residual_pct", points[k].residual_pct);
		json_put(object, "chosen", json_boolean(points[k].chosen));
	}
}

static void put_held_out(json_t *root, const struct model *model)
{
	const double *predicted_s = model->validation.predicted_s;
	json_t *array = json_put(root, "held_out", json_array());

	for (size_t i = 0; i < model->runs.nr; i++) {
		json_t *object = json_add_object(array);

		json_put_number(object, "actual_s", model->data.time_s[i]);
		json_put_number(object, "predicted_s", predicted_s ? predicted_s[i] : NAN);
	}
}

static void put_prediction(json_t *root, const struct prediction *prediction)
{
	json_t *predictions = json_put(root, "predictions", json_array());
	json_t *intervals = json_put(root, "intervals", json_array());
	json_t *actuals = json_put(root, "actuals", json_array());
	json_t *flags = json_put(root, "out_of_range", json_array());
	json_t *functions = json_put(root, "out_of_range_functions", json_array());

	for (size_t i = 0; i < prediction->nr; i++) {
		const struct forecast *f = &prediction->runs[i];

		json_array_append_new(predictions, json_measured(f->predicted_s));
		json_array_append_new(intervals, json_pair(f->low_s, f->high_s));
		json_array_append_new(actuals, json_measured(f->actual_s));
		json_array_append_new(flags, json_boolean(f->outside.nr));
		json_array_append_new(functions, json_texts(&f->outside));
	}
}

void model_print_json(FILE *out, const struct model *model, const struct prediction *prediction)
{
	json_t *root = json_object();

	json_put_text(root, "kind", kind_name(model->fit.kind));
	put_criteria(root, model->criteria);
	json_put_number(root, "runs", (double)model->runs.nr);
	json_put_text(root, "quality", quality_name(model->validation.quality));
	json_put_number(root, "r2", model->validation.r2);
	json_put_number(root, "r2_full", model->r2_full);
	json_put_text(root, "kind_full", kind_name(model->kind_full));
	json_put_number(root, "spread_pct", model->validation.spread_pct);
	json_put_number(root, "residual_pct", model->validation.residual_pct);
	json_put_number(root, "call_share_pct", model->call_share_pct);
	json_put_number(root, "overhead_pct", model->overhead_pct);
	json_put(root, "overhead_assumed", json_boolean(model->overhead_assumed));
	json_put_number(root, "constant_s",
			model->fit.kind == KIND_FOREST ? NAN : model->fit.constant_s);
	json_put_number(root, "work", model->work);
	put_terms(root, model);
	put_kinds(root, model);
	if (model->nr_alternatives)
		put_points(root, "comparison", model->alternatives, model->nr_alternatives);
	put_points(root, "path", model->path, model->nr_path);
	put_held_out(root, model);
	json_put(root, "clocks", json_texts(&model->time_driven));
	json_put(root, "notes", json_texts(&model->notes));
	if (prediction)
		put_prediction(root, prediction);
	json_print(out, root);
}
