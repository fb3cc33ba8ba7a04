// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/diagnose/diagnosis.h"
#include "analysis/diagnose/placement.h"
#include "math/api.h"
#include "util/api.h"

/* Without a function that recurs, this share of odd runs is put down to chance. */
#define STRAY_RUN_SHARE 0.05
/* This many of them, and this share, are a regression all the same. */
#define MANY_RUNS 3
#define MANY_RUNS_SHARE 0.2
/* "Unchanged" cannot be said if more of NEW's work than this was not judged. */
#define MAX_UNJUDGED_SHARE 0.1
/* The shares of a run below which a function's change, and all such changes, are no finding. */
#define MINOR_PCT 0.1
#define ALL_MINOR_PCT 1
/* With fewer runs in NEW, it does not show whether a flag recurs. */
#define MIN_NEW_RUNS 3
#define SUSPECT_FACTOR 2
#define MAX_NAMED 4

/* The event that best measures work, or -1. */
static int work_event(const struct observations *obs)
{
	for (size_t e = 0; e < obs->events.nr; e++) {
		const struct event_meaning *meaning = obs->meanings[e];

		if (meaning->topic == TOPIC_CYCLES && meaning->cycles == 1 && !obs->is_ratio[e])
			return (int)e;
	}
	return obs->instructions;
}

/* Each row's cycles or instructions; 1 if there are neither. For free(). */
static double *row_work(const struct observations *obs)
{
	double *work = vector_create(obs->nr);
	int event = work_event(obs);

	for (size_t i = 0; i < obs->nr; i++)
		work[i] = event < 0 ? 1 :
			  fmax(0, obs->rows[i].calls * matrix_col(&obs->per_call, i)[event]);
	return work;
}

/* The cycles or instructions in a run of BASE, or NAN. */
static double base_work(const struct observations *obs, const double *work)
{
	double *totals = vector_create(obs->nr_base_runs), mean;
	size_t nr = 0;

	for (size_t i = 0; i < obs->nr; i++)
		if (obs->rows[i].run < obs->nr_base_runs)
			totals[obs->rows[i].run] += work[i];
	for (size_t r = 0; r < obs->nr_base_runs; r++)
		if (totals[r] > 0)
			totals[nr++] = totals[r];
	mean = work_event(obs) < 0 ? NAN : summary_mean(totals, nr);
	free(totals);
	return mean;
}

static void describe_function(struct diagnosed_function *f, const struct anomalies *a,
			      size_t subject)
{
	const struct observed *s = &a->obs.subjects[subject];
	const struct row_flags *first = a->rows + s->first + s->nr_base;
	const struct row_flags *end = a->rows + s->first + s->nr;
	double *scores = vector_create(s->nr);

	*f = (struct diagnosed_function){
		.subject = subject,
		.name = s->name,
		.cpu = s->cpu,
		.group = a->rc.group[subject],
		.base_runs = s->nr_base,
		.recurs = a->recurs[subject],
	};
	for (const struct row_flags *row = first; row < end; row++) {
		f->runs += !isnan(row->score[DETECTOR_ROBUST]);
		f->flagged += row->flagged;
		f->anomalous |= row->confirmed;
	}
	for (int d = 0; d < NR_DETECTORS; d++) {
		size_t nr = 0;

		for (const struct row_flags *row = first; row < end; row++) {
			f->flagged_by[d] += row->by[d];
			if (!isnan(row->score[d]) && (row->flagged || !f->anomalous))
				scores[nr++] = row->score[d];
		}
		f->score[d] = summary_median(scores, nr);
	}
	if (f->anomalous)
		symptom_describe(&f->symptom, a, subject);
	free(scores);
}

static int by_rank(const void *x, const void *y)
{
	const struct diagnosed_function *a = x, *b = y;

	return b->anomalous - a->anomalous ?:
	       (int)a->symptom.direction - (int)b->symptom.direction ?:
	       b->recurs - a->recurs ?:
	       order_descending(fabs(a->symptom.run_cycles), fabs(b->symptom.run_cycles)) ?:
	       order_descending(a->score[DETECTOR_ROBUST], b->score[DETECTOR_ROBUST]) ?:
	       strcmp(a->name, b->name) ?: a->cpu - b->cpu;
}

static bool is_minor(const struct diagnosed_function *f)
{
	return fabs(f->cost_pct) < MINOR_PCT;
}

/* Any two boots differ in a few small functions, by the length of a list or a hash chain. */
static void dismiss_minor(struct diagnosis *d)
{
	struct diagnosed_function *end = d->functions + d->nr_functions;
	double sum_pct = 0;
	size_t nr = 0;

	for (const struct diagnosed_function *f = d->functions; f < end; f++) {
		sum_pct += is_minor(f) ? f->cost_pct : 0;
		nr += is_minor(f);
	}
	if (!nr || fabs(sum_pct) >= ALL_MINOR_PCT)
		return;
	for (struct diagnosed_function *f = d->functions; f < end; f++) {
		if (!is_minor(f))
			continue;
		symptom_clear(&f->symptom);
		f->anomalous = false;
		d->nr_anomalous--;
	}
	strlist_addf(&d->notes, "Left out, as under %g%% of a run each: changes in %zu function%s.",
		     MINOR_PCT, nr, nr == 1 ? "" : "s");
}

static void list_functions(struct diagnosis *d, double run_work)
{
	const struct observations *obs = &d->anomalies.obs;

	d->functions = xcalloc(obs->nr_subjects + 1, sizeof(*d->functions));
	for (size_t i = 0; i < obs->nr_subjects; i++) {
		struct diagnosed_function *f = &d->functions[d->nr_functions];

		if (obs->subjects[i].nr == obs->subjects[i].nr_base)
			continue;
		describe_function(f, &d->anomalies, i);
		f->cost_pct = f->anomalous ? 100 * f->symptom.run_cycles / run_work : NAN;
		d->nr_anomalous += f->anomalous;
		d->nr_functions++;
	}
	if (obs->self)
		dismiss_minor(d);
	qsort(d->functions, d->nr_functions, sizeof(*d->functions), by_rank);
}

static void list_runs(struct diagnosis *d)
{
	const struct anomalies *a = &d->anomalies;

	d->nr_runs = a->obs.nr_runs - a->obs.nr_base_runs;
	d->runs = xcalloc(d->nr_runs + 1, sizeof(*d->runs));
	for (size_t r = a->obs.nr_base_runs; r < a->obs.nr_runs; r++)
		d->runs[r - a->obs.nr_base_runs] = (struct diagnosed_run){
			a->obs.runs[r].label, false, a->runs[r].judged, a->runs[r].flagged,
		};
	for (size_t k = 0; k < d->nr_anomalous; k++) {
		const struct observed *s = &a->obs.subjects[d->functions[k].subject];

		for (size_t i = s->first + s->nr_base; i < s->first + s->nr; i++)
			d->runs[a->obs.rows[i].run - a->obs.nr_base_runs].anomalous |=
				a->rows[i].confirmed;
	}
	for (size_t r = 0; r < d->nr_runs; r++)
		d->nr_anomalous_runs += d->runs[r].anomalous;
}

/* The share of NEW's work that is in functions with too few runs in BASE. */
static double note_unjudged(struct diagnosis *d, const double *work)
{
	const struct observations *obs = &d->anomalies.obs;
	struct strlist names = {};
	double all = 0, unjudged = 0;
	size_t nr = 0;
	char *joined;

	for (size_t i = 0; i < obs->nr; i++) {
		if (obs->rows[i].run < obs->nr_base_runs)
			continue;
		all += work[i];
		unjudged += isnan(d->anomalies.rows[i].score[DETECTOR_ROBUST]) ? work[i] : 0;
	}
	for (size_t i = 0; i < d->nr_functions; i++)
		if (!d->functions[i].runs && nr++ < MAX_NAMED)
			strlist_add(&names, d->functions[i].name);
	joined = strlist_join(&names, ", ");
	if (nr && nr < d->nr_functions)
		strlist_addf(&d->notes,
			     "Not judged, for want of %d runs in BASE: %zu function%s with %.2g%% of NEW's work (%s%s).",
			     MIN_BASE_RUNS, nr, nr == 1 ? "" : "s", all ? 100 * unjudged / all : 0,
			     joined, nr > MAX_NAMED ? ", ..." : "");
	strlist_clear(&names);
	free(joined);
	return all ? unjudged / all : 0;
}

static void note_thin_events(struct diagnosis *d)
{
	const struct anomalies *a = &d->anomalies;

	for (size_t e = 0; e < a->obs.events.nr; e++) {
		bool judged = false;

		for (size_t i = 0; !judged && i < a->obs.nr; i++)
			judged = a->obs.rows[i].run >= a->obs.nr_base_runs &&
				 !isnan(matrix_col(&a->dev.z, i)[e]);
		if (!judged)
			strlist_addf(&d->notes,
				     "The event %s is not judged: it takes %d runs of BASE that count it, and one of NEW.",
				     a->obs.events.items[e], MIN_BASE_RUNS);
	}
}

static char *why_unable(const struct diagnosis *d)
{
	const struct observations *obs = &d->anomalies.obs;

	for (int side = BASE; side < NR_SIDES; side++)
		if (!recording_has_events(d->recs[side], d->options.per_cpu))
			return xasprintf("%s has no events%s. Record it with -e @all%s.",
					 side == BASE ? "BASE" : "NEW",
					 d->options.per_cpu ? " for each CPU" : "",
					 d->options.per_cpu ? " --per-cpu" : "");
	if (!obs->events.nr)
		return xstrdup("BASE and NEW have no event in common. Record NEW with --like BASE.");
	if (obs->nr_base_runs < MIN_BASE_RUNS)
		return xasprintf("BASE has %zu run%s with events. It takes %d, and better 10, to learn what is usual.",
				 obs->nr_base_runs, obs->nr_base_runs == 1 ? "" : "s", MIN_BASE_RUNS);
	for (size_t i = 0; i < d->nr_functions; i++)
		if (d->functions[i].runs)
			return NULL;
	return xasprintf("No function of NEW has one of its events in %d runs of BASE.",
			 MIN_BASE_RUNS);
}

/* A function that is far off in all of a very few runs, and yet is not anomalous. */
static const char *find_suspect(const struct diagnosis *d)
{
	for (size_t i = d->nr_anomalous; d->nr_runs < MIN_NEW_RUNS && i < d->nr_functions; i++) {
		const struct diagnosed_function *f = &d->functions[i];

		if (f->flagged == d->nr_runs && isnan(f->cost_pct) &&
		    f->score[DETECTOR_ROBUST] > SUSPECT_FACTOR * d->anomalies.score_limit.value)
			return f->name;
	}
	return NULL;
}

static void judge(struct diagnosis *d, double unjudged)
{
	double share = (double)d->nr_anomalous_runs / (double)d->nr_runs;
	bool many = share > 0.5 || (share >= MANY_RUNS_SHARE && d->nr_anomalous_runs >= MANY_RUNS);
	bool bad = false, good = false, stray = false, lucky = false;

	for (const struct diagnosed_function *f = d->functions; f < d->functions + d->nr_anomalous; f++) {
		bool better = f->symptom.direction == DIRECTION_BETTER;

		if (!f->recurs && !many)
			stray |= !better;
		else if (f->may_be_luck)
			lucky = true;
		else
			*(better ? &good : &bad) = true;
	}
	if (bad)
		d->verdict = VERDICT_REGRESSION;
	else if (lucky)
		d->reason = xstrdup("Two boots of one kernel can differ this much in misses and cycles. Record another boot of each side, with --append; or give --same-boot if there was no reboot.");
	else if (stray && share > STRAY_RUN_SHARE)
		d->reason = xstrdup("Some runs stand out, but too few to rule out a disturbance. Record more runs of both.");
	else if (find_suspect(d))
		d->reason = xasprintf("%s stands out, but NEW has too few runs to show whether that recurs.",
				      find_suspect(d));
	else if (unjudged > MAX_UNJUDGED_SHARE)
		d->reason = xasprintf("%.0f%% of NEW's work is in functions or runs that BASE says too little about.",
				      100 * unjudged);
	else
		d->verdict = good ? VERDICT_IMPROVEMENT : VERDICT_UNCHANGED;
}

void diagnose_recordings(const struct recording *base, const struct recording *new,
			 const struct diagnose_options *options, struct diagnosis *out)
{
	struct observations *obs = &out->anomalies.obs;
	double *work;

	*out = (struct diagnosis){
		.recs = { base, new },
		.options = *options,
		.verdict = VERDICT_INCONCLUSIVE,
	};
	observations_init(obs, base, new, options->per_cpu, &out->notes);
	anomalies_find(&out->anomalies, options->threshold_pct, options->use, options->seed);
	work = row_work(obs);
	list_functions(out, base_work(obs, work));
	list_runs(out);
	out->reason = why_unable(out);
	if (!out->reason) {
		note_thin_events(out);
		if (!obs->self && out->nr_anomalous > 1)
			strlist_add(&out->notes,
				    "The file does not say whether its events include callees. If they do, a function may be named for what it calls.");
		placement_mark(out);
		judge(out, note_unjudged(out, work));
	}
	free(work);
}

void diagnosis_clear(struct diagnosis *diagnosis)
{
	for (size_t i = 0; i < diagnosis->nr_functions; i++)
		symptom_clear(&diagnosis->functions[i].symptom);
	anomalies_clear(&diagnosis->anomalies);
	strlist_clear(&diagnosis->notes);
	free(diagnosis->functions);
	free(diagnosis->runs);
	free(diagnosis->reason);
	*diagnosis = (struct diagnosis){};
}
