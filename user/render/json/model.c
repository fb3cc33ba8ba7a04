// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/api.h"

static json_t *criteria_json(unsigned int criteria)
{
	char *name = criteria_name(criteria);
	json_t *value = json_text(name);

	free(name);
	return value;
}

static json_t *term_json(const struct model_term *term)
{
	return json_pack("{s:o s:o s:o s:o s:o s:o}", "name", json_text(term->name),
			 "calls", json_measured(term->calls),
			 "weight_ns", json_measured(term->ns_per_call),
			 "time_share_pct", json_measured(term->time_share_pct),
			 "importance_pct", json_measured(term->importance_pct),
			 "overhead_pct", json_measured(term->overhead_pct));
}

static json_t *kind_json(const struct model *m, enum kind kind)
{
	return json_pack("{s:s s:o s:o}", "kind", kind_name(kind),
			 "r2", json_measured(m->validation.kind_r2[kind]),
			 "error_pct", json_measured(m->validation.kind_error_pct[kind]));
}

static json_t *point_json(const struct model_point *p)
{
	return json_pack("{s:o* s:s? s:o s:o s:o s:o s:b}",
			 "select", p->criteria ? criteria_json(p->criteria) : NULL,
			 "kind", kind_name(p->kind),
			 "functions", json_measured(p->nr_functions),
			 "call_share_pct", json_measured(p->call_share_pct),
			 "r2", json_measured(p->r2),
			 "residual_pct", json_measured(p->residual_pct),
			 "chosen", p->chosen);
}

static json_t *held_out_json(const struct model *m, size_t run)
{
	const double *predicted_s = m->validation.predicted_s;

	return json_pack("{s:o s:o}", "actual_s", json_measured(m->data.time_s[run]),
			 "predicted_s", json_measured(predicted_s ? predicted_s[run] : NAN));
}

static json_t *prediction_json(const struct forecast *runs, size_t nr)
{
	return json_pack("{s:o s:o s:o s:o s:o}",
			 "predictions", json_array_of(i, nr, json_measured(runs[i].predicted_s)),
			 "intervals",
			 json_array_of(i, nr, json_pair(runs[i].low_s, runs[i].high_s)),
			 "actuals", json_array_of(i, nr, json_measured(runs[i].actual_s)),
			 "out_of_range", json_array_of(i, nr, json_boolean(runs[i].outside.nr)),
			 "out_of_range_functions",
			 json_array_of(i, nr, json_texts(&runs[i].outside)));
}

void model_print_json(FILE *out, const struct model *m, const struct prediction *prediction)
{
	json_t *root = json_pack("{s:s? s:o s:o s:s? s:o s:o s:s? s:o s:o s:o s:o s:b s:o s:o s:o s:o s:o* s:o s:o s:o s:o}",
		"kind", kind_name(m->fit.kind),
		"select", criteria_json(m->criteria),
		"runs", json_measured(m->runs.nr),
		"quality", quality_name(m->validation.quality),
		"r2", json_measured(m->validation.r2),
		"r2_full", json_measured(m->r2_full),
		"kind_full", kind_name(m->kind_full),
		"spread_pct", json_measured(m->validation.spread_pct),
		"residual_pct", json_measured(m->validation.residual_pct),
		"call_share_pct", json_measured(m->call_share_pct),
		"overhead_pct", json_measured(m->overhead_pct),
		"overhead_assumed", m->overhead_assumed,
		"constant_s", json_measured(m->fit.kind == KIND_FOREST ? NAN : m->fit.constant_s),
		"work", json_measured(m->work),
		"functions", json_array_of(i, m->nr_terms, term_json(&m->terms[i])),
		"kinds", json_array_of(i, NR_KINDS, kind_json(m, i)),
		"comparison", !m->nr_alternatives ? NULL :
			      json_array_of(i, m->nr_alternatives, point_json(&m->alternatives[i])),
		"path", json_array_of(i, m->nr_path, point_json(&m->path[i])),
		"held_out", json_array_of(i, m->runs.nr, held_out_json(m, i)),
		"clocks", json_texts(&m->time_driven),
		"notes", json_texts(&m->notes));

	if (prediction)
		json_join(root, prediction_json(prediction->runs, prediction->nr));
	json_print(out, root);
}
