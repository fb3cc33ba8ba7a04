// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "render/compare_verdict.h"
#include "render/diagnosis.h"
#include "render/layout.h"
#include "render/sched.h"

json_t *compare_put_change(json_t *object, struct estimate log_ratio)
{
	struct estimate e = estimate_percent(log_ratio);

	json_put_number(object, "change_pct", e.value);
	json_put(object, "interval_pct", json_pair(e.low, e.high));
	json_put_number(object, "p", e.p);
	return object;
}

static json_t *side_json(const struct comparison *c, enum side which)
{
	const struct compared_side *side = &c->sides[which];
	const struct stalls *stalls = split_stalls(&c->split);
	json_t *object = json_object();

	json_put_text(object, "path", side->rec->path);
	json_put_number(object, "runs", (double)side->runs);
	json_put_number(object, "bare_runs", (double)side->bare_runs);
	json_put_number(object, "failed_runs", (double)side->rec->nr_failures);
	json_put_number(object, "boots", (double)side->boots);
	json_put_number(object, "time_s", side->time_s);
	json_put_number(object, "overhead_pct", side->overhead_pct);
	json_put_number(object, "stalled_runs", isnan(stalls->p) ? NAN : (double)stalls->nr[which]);
	return object;
}

static json_t *model_json(const struct split *s)
{
	json_t *object = json_object();

	json_put(object, "used", json_boolean(s->modelled));
	json_put_number(object, "functions", (double)s->nr_functions);
	json_put_text(object, "kind", s->nr_functions ? kind_name(s->kind) : NULL);
	json_put_number(object, "runs_left_out", (double)s->nr_left_out);
	json_put_text(object, "quality", quality_name(s->quality));
	json_put_number(object, "r2", s->r2);
	json_put_number(object, "residual_pct", s->residual_pct);
	return object;
}

static json_t *counts_json(const struct split *s)
{
	json_t *array = json_array();

	for (size_t i = 0; i < s->counts.nr_changes; i++) {
		const struct count_change *c = &s->counts.changes[i];
		json_t *object = json_object();

		json_put_text(object, "function", c->name);
		json_put(object, "calls", json_pair(c->calls[BASE], c->calls[NEW]));
		json_array_append_new(array, compare_put_change(object, c->change));
	}
	return array;
}

static json_t *differences_json(const struct differences *differences)
{
	json_t *array = json_array();

	for (size_t i = 0; i < differences->nr; i++) {
		json_t *object = json_object();

		json_put_text(object, "key", differences->items[i].key);
		json_put_text(object, "base", differences->items[i].base);
		json_put_text(object, "new", differences->items[i].new);
		json_array_append_new(array, object);
	}
	return array;
}

static json_t *cause_json(const struct cause *c)
{
	json_t *object = json_object();

	json_put_text(object, "function", c->function);
	json_put_text(object, "kind", cause_kind_name(c->kind));
	json_put(object, "victim", json_boolean(c->victim));
	json_put_number(object, "share_pct", c->share_pct);
	json_put_number(object, "change_ns", c->change_ns.value);
	json_put(object, "interval_ns", json_pair(c->change_ns.low, c->change_ns.high));
	json_put_number(object, "run_pct", c->run_pct);
	json_put_number(object, "p", c->change_ns.p);
	json_put(object, "calls", json_pair(c->calls[BASE], c->calls[NEW]));
	json_put(object, "ns_per_call", json_pair(c->ns_per_call[BASE], c->ns_per_call[NEW]));
	json_put(object, "path", json_texts(&c->path));
	json_put(object, "confirmed", c->confirmation == NOT_RETESTED ? json_null() :
				      json_boolean(c->confirmation == CONFIRMED));
	if (c->kind == CAUSE_LAYOUT) {
		json_put(object, "layout", displacement_json(&c->displacement));
		json_put(object, "confirmed",
			 json_boolean(c->displacement.event && c->confirmation != NOT_CONFIRMED));
	}
	return object;
}

static void put_blame(json_t *root, const struct blame *blame)
{
	json_t *array = json_put(root, "causes", json_array());

	for (size_t i = 0; i < blame->causes.nr; i++)
		json_array_append_new(array, cause_json(&blame->causes.items[i]));
	json_put_text(root, "no_causes_reason", blame->reason);
	array = json_put(root, "moved", json_array());
	for (size_t i = 0; i < blame->nr_moves; i++) {
		const char *const *name = blame->moves[i].name;
		json_t *object = json_object();

		json_put_text(object, "kind", name[BASE] && name[NEW] ? "renamed" : "inlined");
		json_put_text(object, "base", name[BASE]);
		json_put_text(object, "new", name[NEW]);
		json_array_append_new(array, object);
	}
}

void compare_put_explanation(json_t *object, const struct comparison *c)
{
	json_put(object, "changed_counts", counts_json(&c->split));
	put_blame(object, &c->blame);
	json_put(object, "differences", differences_json(&c->differences));
}

void compare_print_json(FILE *out, const struct comparison *c)
{
	json_t *root = json_object();

	compare_put_verdict(root, c);
	json_put(root, "base", side_json(c, BASE));
	json_put(root, "new", side_json(c, NEW));
	json_put_number(root, "overhead_pct",
			fmax(c->sides[BASE].overhead_pct, c->sides[NEW].overhead_pct));
	json_put(root, "model", model_json(&c->split));
	compare_put_explanation(root, c);
	json_put(root, "scheduler", sched_changes_json(&c->sched));
	json_put(root, "diagnosis", c->diagnosed ? diagnosis_json(&c->diagnosis, false) : json_null());
	json_put(root, "notes", json_texts(&c->notes));
	json_print(out, root);
}
