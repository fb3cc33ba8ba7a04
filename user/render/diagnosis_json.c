// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "render/advice.h"
#include "render/diagnosis.h"
#include "render/json.h"

static void put_pair(json_t *object, const char *key, const double pair[NR_SIDES])
{
	json_t *sides = json_put(object, key, json_object());

	json_put_number(sides, "base", pair[BASE]);
	json_put_number(sides, "new", pair[NEW]);
}

static void put_evidence(json_t *object, const struct evidence *ev, bool calls_counted)
{
	json_put_text(object, "event", ev->event);
	put_pair(object, ev->is_ratio ? "ratio" : calls_counted ? "per_call" : "per_run", ev->per_call);
	if (ev->per_instruction)
		put_pair(object, "per_instruction", ev->rate);
	json_put_number(object, "z", ev->z);
	json_put_number(object, "error_share_pct", ev->share_pct);
	json_put_number(object, "votes", (double)ev->votes);
}

static void put_symptom(json_t *object, const struct diagnosis *d, const struct diagnosed_function *f)
{
	const struct symptom *s = &f->symptom;
	struct advice advice = {};
	json_t *evidence;

	if (f->anomalous && s->direction != DIRECTION_BETTER)
		advice = advice_for(d, f);
	json_put_text(object, "event", s->nr_evidence ? s->evidence->event : NULL);
	json_put_text(object, "direction", f->anomalous ? direction_name(s->direction) : NULL);
	json_put_text(object, "cause", advice.key);
	json_put_text(object, "description", advice.title);
	json_put(object, "next", json_texts(&advice.commands));
	json_put_number(object, "cost_pct", f->cost_pct);
	evidence = json_put(object, "evidence", json_array());
	for (size_t i = 0; i < s->nr_evidence; i++)
		put_evidence(json_add_object(evidence), &s->evidence[i], d->anomalies.obs.calls_counted);
	strlist_clear(&advice.commands);
}

static void put_detector(json_t *object, const char *key, const struct diagnosed_function *f,
			 enum detector detector, struct limit limit)
{
	json_t *figures = json_put(object, key, json_object());

	json_put_number(figures, "score", f->score[detector]);
	json_put_number(figures, "limit", f->runs ? limit.value : NAN);
	json_put_number(figures, "t", f->runs ? limit.t : NAN);
	json_put_number(figures, "flagged_runs", f->runs ? (double)f->flagged_by[detector] : NAN);
}

static json_t *judgement(size_t judged, bool anomalous)
{
	return judged ? json_boolean(anomalous) : json_null();
}

static void put_function(json_t *object, const struct diagnosis *d,
			 const struct diagnosed_function *f)
{
	json_put_text(object, "name", f->name);
	if (f->cpu >= 0)
		json_put_number(object, "cpu", f->cpu);
	json_put(object, "anomalous", judgement(f->runs, f->anomalous));
	json_put(object, "may_be_luck", json_boolean(f->may_be_luck));
	put_symptom(object, d, f);
	json_put_number(object, "runs", (double)f->runs);
	json_put_number(object, "flagged_runs", f->runs ? (double)f->flagged : NAN);
	json_put_number(object, "base_runs", (double)f->base_runs);
	json_put_number(object, "group", f->runs ? (double)f->group : NAN);
	put_detector(object, "autoencoder", f, DETECTOR_AUTOENCODER,
		     d->anomalies.error_limits[f->group]);
	put_detector(object, "robust", f, DETECTOR_ROBUST, d->anomalies.score_limit);
}

static void put_run(json_t *object, const struct diagnosed_run *run)
{
	json_put_text(object, "run", run->label);
	json_put(object, "anomalous", judgement(run->judged, run->anomalous));
	json_put_number(object, "functions", (double)run->judged);
	json_put_number(object, "flagged", run->judged ? (double)run->flagged : NAN);
}

json_t *diagnosis_json(const struct diagnosis *d, bool all)
{
	const struct anomalies *a = &d->anomalies;
	json_t *root = json_object(), *part;

	json_put_text(root, "verdict", verdict_name(d->verdict));
	json_put_text(root, "reason", d->reason);
	json_put(root, "events", json_texts(&a->obs.events));
	part = json_put(root, "model", json_object());
	json_put_number(part, "base_runs", (double)a->obs.nr_base_runs);
	json_put_number(part, "groups", (double)a->rc.nr_groups);
	json_put_number(part, "seed", (double)d->options.seed);
	json_put_number(part, "threshold_pct", d->options.threshold_pct);
	json_put_number(part, "extreme_score", a->extreme_score);
	json_put_number(part, "flagged_limit_pct", 100 * a->share_limit);
	part = json_put(root, "runs", json_array());
	for (size_t r = 0; r < d->nr_runs; r++)
		put_run(json_add_object(part), &d->runs[r]);
	part = json_put(root, "functions", json_array());
	for (size_t i = 0; i < (all ? d->nr_functions : d->nr_anomalous); i++)
		put_function(json_add_object(part), d, &d->functions[i]);
	json_put(root, "notes", json_texts(&d->notes));
	return root;
}
