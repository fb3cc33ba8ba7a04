// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/compare_verdict.h"

static json_t *change_json(struct estimate log_ratio)
{
	return compare_put_change(json_object(), log_ratio);
}

static json_t *sizes_json(const size_t n[NR_SIDES])
{
	return json_pack("[II]", (json_int_t)n[BASE], (json_int_t)n[NEW]);
}

static json_t *traits_json(const char *name, const struct metric *traits)
{
	static const char *const better[] = { [BETTER_LOWER] = "lower", [BETTER_HIGHER] = "higher" };
	json_t *object = json_object();

	json_put_text(object, "name", name);
	json_put_text(object, "unit", *traits->unit ? traits->unit : NULL);
	json_put_text(object, "better", better[traits->better]);
	return object;
}

static json_t *score_json(const struct comparison *c, const struct metric_change *score)
{
	const struct decision *r = score->modelled ? &c->primary : &score->decision;
	json_t *object = traits_json(score->name, &score->traits);

	json_put(object, "tail", json_boolean(score->traits.role == METRIC_TAIL));
	json_put(object, "bare", json_boolean(score->bare));
	json_put(object, "runs", sizes_json(score->runs));
	json_put_number(object, "base", score->median[BASE]);
	json_put_number(object, "new", score->median[NEW]);
	json_put(object, "value", change_json(score->change));
	json_put_text(object, "verdict", r->judged == JUDGED_NOTHING ? NULL : verdict_name(r->verdict));
	return compare_put_change(object, r->change);
}

static json_t *need_json(const struct comparison *c)
{
	char *advice = compare_advice(c);
	json_t *object;

	if (!advice)
		return json_null();
	object = json_object();
	json_put(object, "runs", c->to_add.infeasible ? json_null() : sizes_json(c->to_add.runs));
	json_put(object, "boots", c->to_add.infeasible ? json_null() : sizes_json(c->to_add.boots));
	json_put_text(object, "advice", advice);
	free(advice);
	return object;
}

static json_t *stalls_json(const struct stalls *stalls)
{
	json_t *object;

	if (isnan(stalls->p))
		return json_null();
	object = json_object();
	json_put(object, "runs", sizes_json(stalls->nr));
	json_put_number(object, "p", stalls->p);
	json_put(object, "mean", change_json(stalls->mean));
	return object;
}

static json_t *run_json(const struct comparison *c, const struct judged_run *run)
{
	json_t *object = json_object();

	json_put_text(object, "side", run->side == BASE ? "base" : "new");
	json_put_number(object, "run", (double)(run->run - c->sides[run->side].rec->runs));
	json_put_number(object, "boot", (double)run->run->boot);
	json_put_number(object, "actual_s", run->actual_s);
	json_put_number(object, "predicted_s", run->predicted_s);
	json_put_number(object, "residual_pct", 100 * expm1(run->residual));
	json_put(object, "stalled", json_boolean(run->stalled));
	return object;
}

static json_t *checked_json(const struct checked *checked)
{
	json_t *object = json_object(), *bad = checked->bad ? change_json(checked->gap) : json_null();

	json_put_number(object, "runs", (double)checked->runs);
	json_put_number(object, "most_runs", (double)checked->most_runs);
	if (checked->bad)
		json_put_text(bad, "path", checked->bad->path);
	json_put(object, "bad", bad);
	return object;
}

static void put_evidence(json_t *root, const struct comparison *c)
{
	const struct split *s = &c->split;
	json_t *array;

	json_put(root, "cost", change_json(s->cost));
	json_put(root, "volume", change_json(s->volume));
	json_put(root, "total", change_json(s->total));
	json_put(root, "bare", change_json(s->bare));
	json_put(root, "work", change_json(s->work));
	json_put_number(root, "mann_whitney_p", s->ranks.p);
	json_put_number(root, "cliffs_delta", s->ranks.delta);
	json_put(root, "stalls", stalls_json(split_stalls(s)));
	array = json_put(root, "metrics", json_array());
	for (size_t i = 0; i < c->metrics.nr; i++)
		json_array_append_new(array, score_json(c, &c->metrics.items[i]));
	array = json_put(root, "residuals", json_array());
	for (size_t i = 0; i < s->nr_runs; i++)
		json_array_append_new(array, run_json(c, &s->runs[i]));
}

void compare_put_verdict(json_t *root, const struct comparison *c)
{
	const struct response *y = &c->response;

	json_put_text(root, "verdict", verdict_name(c->decision.verdict));
	compare_put_change(root, c->decision.change);
	json_put_text(root, "judged", judged_name(c->decision.judged));
	json_put_text(root, "metric", c->decision.metric);
	json_put_text(root, "basis", c->decision.basis);
	json_put_text(root, "caveat", c->decision.caveat);
	json_put(root, "needs", need_json(c));
	json_put_number(root, "threshold_pct", c->threshold_pct);
	json_put(root, "same_inputs", json_boolean(c->same_inputs));
	json_put(root, "same_boot", json_boolean(c->same_boot));
	json_put(root, "fixed_time", json_boolean(c->split.fixed_time));
	json_put(root, "score", y->name ? traits_json(y->name, &y->traits) : json_null());
	if (c->checked.runs)
		json_put(root, "check", checked_json(&c->checked));
	put_evidence(root, c);
}
