// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "render/api.h"

static json_t *sides_json(const double pair[NR_SIDES])
{
	return json_pack("{s:o s:o}", "base", json_measured(pair[BASE]),
			 "new", json_measured(pair[NEW]));
}

/* @value, if there were @nr things to judge it by. */
static json_t *if_judged(size_t nr, double value)
{
	return json_measured(nr ? value : NAN);
}

static json_t *evidence_json(const struct diagnosis *d, const struct evidence *ev)
{
	const char *key = ev->is_ratio ? "ratio" :
			  d->anomalies.obs.calls_counted ? "per_call" : "per_run";

	return json_pack("{s:o s:o s:o* s:o s:o s:o}", "event", json_text(ev->event),
			 key, sides_json(ev->per_call),
			 "per_instruction", ev->per_instruction ? sides_json(ev->rate) : NULL,
			 "z", json_measured(ev->z),
			 "error_share_pct", json_measured(ev->share_pct),
			 "votes", json_measured(ev->votes));
}

static json_t *detector_json(const struct diagnosed_function *f, enum detector detector,
			     struct limit limit)
{
	return json_pack("{s:o s:o s:o s:o}", "score", json_measured(f->score[detector]),
			 "limit", if_judged(f->runs, limit.value),
			 "t", if_judged(f->runs, limit.t),
			 "flagged_runs", if_judged(f->runs, f->flagged_by[detector]));
}

static json_t *function_json(const struct diagnosis *d, const struct diagnosed_function *f)
{
	const struct symptom *s = &f->symptom;
	struct advice advice = {};
	json_t *object;

	if (f->anomalous && s->direction != DIRECTION_BETTER)
		advice = advice_for(d, f);
	object = json_pack("{s:o s:o* s:o s:b s:o s:s? s:s? s:s? s:o s:o s:o s:o s:o s:o s:o s:o s:o}",
		"name", json_text(f->name),
		"cpu", f->cpu >= 0 ? json_integer(f->cpu) : NULL,
		"anomalous", f->runs ? json_boolean(f->anomalous) : json_null(),
		"may_be_luck", f->may_be_luck,
		"event", json_text(s->nr_evidence ? s->evidence->event : NULL),
		"direction", f->anomalous ? direction_name(s->direction) : NULL,
		"cause", advice.key,
		"description", advice.title,
		"next", json_texts(&advice.commands),
		"cost_pct", json_measured(f->cost_pct),
		"evidence", json_array_of(i, s->nr_evidence, evidence_json(d, &s->evidence[i])),
		"runs", json_measured(f->runs),
		"flagged_runs", if_judged(f->runs, f->flagged),
		"base_runs", json_measured(f->base_runs),
		"group", if_judged(f->runs, f->group),
		"autoencoder",
		detector_json(f, DETECTOR_AUTOENCODER, d->anomalies.error_limits[f->group]),
		"robust", detector_json(f, DETECTOR_ROBUST, d->anomalies.score_limit));
	strlist_clear(&advice.commands);
	return object;
}

static json_t *run_json(const struct diagnosed_run *run)
{
	return json_pack("{s:o s:o s:o s:o}", "run", json_text(run->label),
			 "anomalous", run->judged ? json_boolean(run->anomalous) : json_null(),
			 "functions", json_measured(run->judged),
			 "flagged", if_judged(run->judged, run->flagged));
}

json_t *diagnosis_json(const struct diagnosis *d, bool all)
{
	const struct anomalies *a = &d->anomalies;
	size_t nr = all ? d->nr_functions : d->nr_anomalous;

	return json_pack("{s:s s:o s:o s:{s:o s:o s:o s:o s:o s:o} s:o s:o s:o}",
			 "verdict", verdict_name(d->verdict),
			 "reason", json_text(d->reason),
			 "events", json_texts(&a->obs.events),
			 "model",
				"base_runs", json_measured(a->obs.nr_base_runs),
				"groups", json_measured(a->rc.nr_groups),
				"seed", json_measured(d->options.seed),
				"threshold_pct", json_measured(d->options.threshold_pct),
				"extreme_score", json_measured(a->extreme_score),
				"flagged_limit_pct", json_measured(100 * a->share_limit),
			 "runs", json_array_of(i, d->nr_runs, run_json(&d->runs[i])),
			 "functions", json_array_of(i, nr, function_json(d, &d->functions[i])),
			 "notes", json_texts(&d->notes));
}
