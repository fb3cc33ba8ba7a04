// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/api.h"

static json_t *change_json(struct estimate log_ratio)
{
	struct estimate e = estimate_percent(log_ratio);

	return json_pack("{s:o s:o s:o}", "change_pct", json_measured(e.value),
			 "interval_pct", json_pair(e.low, e.high),
			 "p", json_measured(e.p));
}

static json_t *metric_json(const struct comparison *c, const struct metric_change *m)
{
	const struct decision *r = m->modelled ? &c->primary : &m->decision;
	json_t *figures = json_pack("{s:b s:b s:o s:o s:o s:o s:s?}",
		"tail", m->traits.role == METRIC_TAIL,
		"bare", m->bare,
		"runs", json_pair(m->runs[BASE], m->runs[NEW]),
		"base", json_measured(m->median[BASE]),
		"new", json_measured(m->median[NEW]),
		"value", change_json(m->change),
		"verdict", r->judged == JUDGED_NOTHING ? NULL : verdict_name(r->verdict));

	return json_join(json_join(json_metric(m->name, &m->traits), figures),
			 change_json(r->change));
}

static json_t *needs_json(const struct comparison *c)
{
	const struct sample_size *n = &c->to_add;
	char *advice = compare_advice(c);
	json_t *object = !advice ? json_null() : json_pack("{s:o s:o s:o}",
		"runs", n->infeasible ? json_null() : json_pair(n->runs[BASE], n->runs[NEW]),
		"boots", n->infeasible ? json_null() : json_pair(n->boots[BASE], n->boots[NEW]),
		"advice", json_text(advice));

	free(advice);
	return object;
}

static json_t *stalls_json(const struct stalls *stalls)
{
	if (isnan(stalls->p))
		return json_null();
	return json_pack("{s:o s:o s:o}", "runs", json_pair(stalls->nr[BASE], stalls->nr[NEW]),
			 "p", json_measured(stalls->p),
			 "mean", change_json(stalls->mean));
}

static json_t *run_json(const struct comparison *c, const struct judged_run *run)
{
	return json_pack("{s:s s:o s:o s:o s:o s:o s:b}",
			 "side", run->side == BASE ? "base" : "new",
			 "run", json_integer(run->run - c->sides[run->side].rec->runs),
			 "boot", json_measured(run->run->boot),
			 "actual_s", json_measured(run->actual_s),
			 "predicted_s", json_measured(run->predicted_s),
			 "residual_pct", json_measured(100 * expm1(run->residual)),
			 "stalled", run->stalled);
}

static json_t *checked_json(const struct checked *checked)
{
	json_t *bad = checked->bad ? change_json(checked->gap) : json_null();

	if (checked->bad)
		json_put_text(bad, "path", checked->bad->path);
	return json_pack("{s:o s:o s:o}", "runs", json_measured(checked->runs),
			 "most_runs", json_measured(checked->most_runs),
			 "bad", bad);
}

static json_t *grounds_json(const struct comparison *c)
{
	const struct response *y = &c->response;

	return json_pack("{s:s? s:o s:o s:o s:o s:o s:b s:b s:b s:o s:o s:o*}",
			 "judged", judged_name(c->decision.judged),
			 "metric", json_text(c->decision.metric),
			 "basis", json_text(c->decision.basis),
			 "caveat", json_text(c->decision.caveat),
			 "needs", needs_json(c),
			 "threshold_pct", json_measured(c->threshold_pct),
			 "same_inputs", c->same_inputs,
			 "same_boot", c->same_boot,
			 "fixed_time", c->split.fixed_time,
			 "metric_to_add", json_text(c->no_score.metric),
			 "score", y->name ? json_metric(y->name, &y->traits) : json_null(),
			 "check", c->checked.runs ? checked_json(&c->checked) : NULL);
}

static json_t *evidence_json(const struct comparison *c)
{
	const struct split *s = &c->split;

	return json_pack("{s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o}", "cost", change_json(s->cost),
			 "volume", change_json(s->volume),
			 "total", change_json(s->total),
			 "bare", change_json(s->bare),
			 "work", change_json(s->work),
			 "mann_whitney_p", json_measured(s->ranks.p),
			 "cliffs_delta", json_measured(s->ranks.delta),
			 "stalls", stalls_json(split_stalls(s)),
			 "metrics",
			 json_array_of(i, c->metrics.nr, metric_json(c, &c->metrics.items[i])),
			 "residuals", json_array_of(i, s->nr_runs, run_json(c, &s->runs[i])));
}

static json_t *side_json(const struct comparison *c, enum side which)
{
	const struct compared_side *side = &c->sides[which];
	const struct stalls *stalls = split_stalls(&c->split);

	return json_pack("{s:o s:o s:o s:o s:o s:o s:o s:o s:o}", "path", json_text(side->rec->path),
			 "runs", json_measured(side->runs),
			 "bare_runs", json_measured(side->bare_runs),
			 "failed_runs", json_measured(side->rec->nr_failures),
			 "boots", json_measured(side->boots),
			 "time_s", json_measured(side->time_s),
			 "overhead_pct", json_measured(side->overhead_pct),
			 "measured_overhead_pct", json_measured(side->measured_overhead_pct.value),
			 "stalled_runs", isnan(stalls->p) ? json_null() :
				 json_measured(stalls->nr[which]));
}

static json_t *model_json(const struct split *s)
{
	return json_pack("{s:b s:o s:s? s:o s:s? s:o s:o}", "used", s->modelled,
			 "functions", json_measured(s->nr_functions),
			 "kind", s->nr_functions ? kind_name(s->kind) : NULL,
			 "runs_left_out", json_measured(s->nr_left_out),
			 "quality", quality_name(s->quality),
			 "r2", json_measured(s->r2),
			 "residual_pct", json_measured(s->residual_pct));
}

static json_t *count_json(const struct count_change *c)
{
	return json_join(json_pack("{s:o s:o}", "function", json_text(c->name),
				   "calls", json_pair(c->calls[BASE], c->calls[NEW])),
			 change_json(c->change));
}

static json_t *difference_json(const struct difference *d)
{
	return json_pack("{s:o s:o s:o s:b}", "key", json_text(d->key), "base", json_text(d->base),
			 "new", json_text(d->new), "certain", !d->unknown);
}

static json_t *displacement_json(const struct displacement *d)
{
	struct strlist events = {};
	json_t *object;

	if (!d->event)
		strlist_split(&events, FRONT_END_EVENTS, ',');
	object = json_pack("{s:s s:o s:o s:o s:o}", "status", d->event ? "confirmed" : "suspected",
			   "moved_bytes", json_measured(d->bytes),
			   "event", json_text(d->event),
			   "event_per_call",
			   json_pair(d->event_per_call[BASE], d->event_per_call[NEW]),
			   "events_to_record", json_texts(&events));
	strlist_clear(&events);
	return object;
}

static json_t *confirmed_json(const struct cause *c)
{
	if (c->kind == CAUSE_LAYOUT)
		return json_boolean(c->displacement.event && c->confirmation != NOT_CONFIRMED);
	return c->confirmation == NOT_RETESTED ? json_null() :
	       json_boolean(c->confirmation == CONFIRMED);
}

static json_t *line_json(const struct cause_line *line)
{
	const struct source_line *s = &line->source;

	return json_pack("{s:o s:i s:o s:o s:o s:o}", "file", json_text(s->file), "line", s->line,
			 "function", json_text(s->function),
			 "share_pct", json_measured(line->share_pct),
			 "call_file", json_text(s->call_file),
			 "call_line", s->call_file ? json_integer(s->call_line) : json_null());
}

static json_t *entry_json(const struct kernel_entry *e)
{
	return json_pack("{s:o s:o s:o s:o}", "name", json_text(e->name),
			 "change_ns", json_measured(e->change_ns.value),
			 "interval_ns", json_pair(e->change_ns.low, e->change_ns.high),
			 "ns", json_pair(e->ns[BASE], e->ns[NEW]));
}

static json_t *parts_json(const struct cpu_parts *parts)
{
	return json_pack("{s:o s:o s:o s:o s:o}", "change_ns", json_measured(parts->whole.value),
			 "functions_ns", json_measured(parts->functions),
			 "entry_ns", json_measured(parts->entry.value),
			 "user_ns", json_measured(parts->user.value),
			 "unexplained_ns", json_measured(parts->unexplained));
}

static json_t *commit_json(const char *commit)
{
	return commit ? json_stringn(commit, strspn(commit, "0123456789abcdef")) : json_null();
}

static json_t *cause_json(const struct cause *c)
{
	return json_pack("{s:o s:o s:b s:s s:b s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o s:o*}",
			 "function", json_text(c->function),
			 "base_function", json_text(c->base_function),
			 "guess", c->guessed,
			 "kind", cause_kind_name(c->kind),
			 "victim", c->victim,
			 "share_pct", json_measured(c->share_pct),
			 "change_ns", json_measured(c->change_ns.value),
			 "interval_ns", json_pair(c->change_ns.low, c->change_ns.high),
			 "run_pct", json_measured(c->run_pct),
			 "p", json_measured(c->change_ns.p),
			 "calls", json_pair(c->calls[BASE], c->calls[NEW]),
			 "ns_per_call", json_pair(c->ns_per_call[BASE], c->ns_per_call[NEW]),
			 "path", json_texts(&c->path),
			 "callees", json_texts(&c->callees[NEW]),
			 "former_callees", json_texts(&c->callees[BASE]),
			 "lines", json_array_of(i, c->nr_lines, line_json(&c->lines[i])),
			 "commits", json_array_of(i, c->commits.nr,
						  commit_json(c->commits.items[i])),
			 "confirmed", confirmed_json(c),
			 "layout",
			 c->kind == CAUSE_LAYOUT ? displacement_json(&c->displacement) : NULL);
}

static json_t *move_json(const struct move *move)
{
	const char *const *name = move->name;

	return json_pack("{s:s s:o s:o s:b}", "kind", name[BASE] && name[NEW] ? "renamed" : "inlined",
			 "base", json_text(name[BASE]), "new", json_text(name[NEW]),
			 "guess", move->guessed);
}

json_t *compare_explanation_json(const struct comparison *c)
{
	const struct differences *differences = &c->differences;
	const struct counts *counts = &c->split.counts;
	const struct blame *blame = &c->blame;

	return json_pack("{s:o s:o s:o s:b s:o s:o s:o s:o}",
		"changed_counts",
		json_array_of(i, counts->nr_changes, count_json(&counts->changes[i])),
		"causes", json_array_of(i, blame->causes.nr, cause_json(&blame->causes.items[i])),
		"no_causes_reason", json_text(blame->reason),
		"causes_from_stacks", blame->from_stacks,
		"cpu_time", parts_json(&blame->parts),
		"entries", json_array_of(i, blame->entries.nr, entry_json(&blame->entries.items[i])),
		"moved", json_array_of(i, blame->nr_moves, move_json(&blame->moves[i])),
		"differences",
		json_array_of(i, differences->nr, difference_json(&differences->items[i])));
}

static json_t *totals_json(const struct lab_result *lab)
{
	return json_pack("{s:I s:I}", "boots", (json_int_t)lab->boots, "builds",
			 (json_int_t)lab->builds);
}

static json_t *commits_json(const struct comparison *c)
{
	const struct bisected *b = c->lab ? c->lab->bisected : NULL;
	json_t *object = c->lab ? totals_json(c->lab) : json_object();

	if (!b)
		return object;
	return json_join(object, json_pack("{s:o s:o s:o s:o}",
		"commit", commit_json(b->commit),
		"no_commit_reason", json_text(b->why_not),
		"candidates", json_array_of(i, b->candidates.nr,
					    commit_json(b->candidates.items[i])),
		"revert_mends", b->revert == REVERT_MENDS ? json_true() :
				b->revert == REVERT_DOES_NOT_MEND ? json_false() : json_null()));
}

static json_t *compare_json(const struct comparison *c)
{
	json_t *root = json_pack("{s:s}", "verdict", verdict_name(c->decision.verdict));

	json_join(root, change_json(c->decision.change));
	json_join(root, grounds_json(c));
	json_join(root, evidence_json(c));
	json_put(root, "base", side_json(c, BASE));
	json_put(root, "new", side_json(c, NEW));
	json_put_number(root, "overhead_pct",
			fmax(c->sides[BASE].overhead_pct, c->sides[NEW].overhead_pct));
	json_put(root, "model", model_json(&c->split));
	json_join(root, compare_explanation_json(c));
	json_put(root, "scheduler", sched_changes_json(&c->sched));
	json_put(root, "diagnosis",
		 c->diagnosed ? diagnosis_json(&c->diagnosis, false) : json_null());
	json_put(root, "notes", json_texts(&c->notes));
	return root;
}

void compare_print_json(FILE *out, const struct comparison *c)
{
	json_print(out, json_join(compare_json(c), commits_json(c)));
}

static json_t *patch_json(const struct patch_result *r)
{
	return json_join(json_pack("{s:o s:o s:o* s:o}", "commit", commit_json(r->commit),
				   "subject", json_text(commit_subject(r->commit)),
				   "workload", r->workload ? json_text(r->workload) : NULL,
				   "error", json_text(r->failure)),
			 r->comparison ? compare_json(r->comparison) :
			 json_pack("{s:n}", "verdict"));
}

void patches_print_json(FILE *out, const struct patch_result *results, size_t nr,
			const struct lab_result *totals)
{
	json_print(out, json_join(json_pack("{s:o}", "commits",
					    json_array_of(i, nr, patch_json(&results[i]))),
				  totals_json(totals)));
}

static json_t *workload_json(const char *name, const struct comparison *c)
{
	return json_join(json_pack("{s:o s:o}", "workload", json_text(name),
				   "command", json_texts(&c->sides[BASE].rec->recipe.command)),
			 compare_json(c));
}

void suite_print_json(FILE *out, const struct suite_result *suite)
{
	json_t *workloads = json_array_of(i, suite->names.nr,
					  workload_json(suite->names.items[i],
							&suite->comparisons[i]));

	json_print(out, json_join(json_pack("{s:s s:o}", "verdict", verdict_name(suite_verdict(suite)),
					    "workloads", workloads),
				  totals_json(suite->lab)));
}
