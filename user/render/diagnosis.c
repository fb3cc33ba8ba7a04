// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/advice.h"
#include "render/diagnosis.h"
#include "render/doc/api.h"

#define BRIEF_FUNCTIONS 3
#define MAX_EVIDENCE 3
#define MAX_LISTED_RUNS 12
#define INDENT "      "
/* Scores far below their limit are drawn here, as the axes are logarithmic. */
#define LEAST_SCORE 0.01

/* For free(). */
static char *name_of(const struct diagnosed_function *f)
{
	return f->cpu < 0 ? xstrdup(f->name) : xasprintf("%s on CPU %d", f->name, f->cpu);
}

static const char *finding_of(const struct diagnosed_function *f)
{
	if (!f->anomalous)
		return f->runs ? "as in BASE" : "not judged";
	return f->symptom.direction == DIRECTION_BETTER ? "better than in BASE" :
							  advice_title(f->symptom.cause);
}

static double limit_of(const struct diagnosis *d, const struct diagnosed_function *f,
		       enum detector detector)
{
	if (!f->runs)
		return NAN;
	return detector == DETECTOR_ROBUST ? d->anomalies.score_limit.value :
					     d->anomalies.error_limits[f->group].value;
}

static void draw_scores(FILE *out, const void *diagnosis)
{
	const struct diagnosis *d = diagnosis;
	struct plot plot = {
		.title = "Functions, by both detectors",
		.caption = "Scores as multiples of their limits. Beyond a dashed line, that detector flags the function.",
		.x = { "autoencoder", .unit = AXIS_NUMBER, .log = true },
		.y = { "robust z", .unit = AXIS_NUMBER, .log = true },
	};

	plot_line(&plot, INK_GUIDE, 1, -INFINITY, 1, INFINITY);
	plot_line(&plot, INK_GUIDE, -INFINITY, 1, INFINITY, 1);
	for (size_t i = d->nr_functions; i--;) {
		const struct diagnosed_function *f = &d->functions[i];
		double x = f->score[DETECTOR_AUTOENCODER] / limit_of(d, f, DETECTOR_AUTOENCODER);
		double y = f->score[DETECTOR_ROBUST] / limit_of(d, f, DETECTOR_ROBUST);
		char *name = name_of(f);

		plot_point(&plot, f->anomalous ? INK_WORSE : INK_BASE,
			   x < LEAST_SCORE ? LEAST_SCORE : x,
			   y < LEAST_SCORE ? LEAST_SCORE : y, "%s: %s", name, finding_of(f));
		free(name);
	}
	plot_key(&plot, INK_WORSE, SHAPE_POINT, "anomalous");
	plot_key(&plot, INK_BASE, SHAPE_POINT, "as in BASE");
	plot_print(out, &plot);
}

static void draw_runs(FILE *out, const void *diagnosis)
{
	const struct diagnosis *d = diagnosis;
	struct plot plot = {
		.title = "Flagged functions in each run",
		.caption = "A real change shows in most runs of NEW, and an accident in one.",
		.x = { "run of NEW", .unit = AXIS_WHOLE }, .y = { "functions", .unit = AXIS_WHOLE },
	};

	for (size_t i = 0; i < d->nr_runs; i++) {
		const struct diagnosed_run *run = &d->runs[i];

		if (run->judged)
			plot_box(&plot, run->anomalous ? INK_WORSE : INK_PLAIN, (double)i + 0.65, 0,
				 (double)i + 1.35, (double)run->flagged, "%s: %zu of %zu",
				 run->label, run->flagged, run->judged);
	}
	plot_key(&plot, INK_WORSE, SHAPE_BOX, "anomalous");
	plot_key(&plot, INK_PLAIN, SHAPE_BOX, "within chance");
	plot_print(out, &plot);
}

static struct text_number figure(double value)
{
	return !value || !(fabs(value) < 0.1) ? text_short(value) :
	       text_figure(value, "%.2g", value);
}

static void add_evidence(struct table *t, const struct evidence *ev, bool calls_counted)
{
	double scale = ev->topic == TOPIC_CYCLES ? 1 : 1000;

	table_name(t, "event", ev->event);
	table_figure(t, "BASE", ev->per_call[BASE], figure);
	table_figure(t, "NEW", ev->per_call[NEW], figure);
	table_words(t, "for", "%s", ev->is_ratio ? "" : calls_counted ? "a call" : "a run");
	table_figure(t, "change", 100 * (ev->per_call[NEW] / ev->per_call[BASE] - 1), text_change);
	if (ev->per_instruction)
		table_number(t, "rate", ev->rate[NEW] / ev->rate[BASE], "%s -> %s %s",
			     figure(scale * ev->rate[BASE]).s, figure(scale * ev->rate[NEW]).s,
			     scale == 1 ? "an instruction" : "in 1,000 instructions");
	else
		table_figure(t, "rate", NAN, figure);
	table_number(t, "of the error", ev->share_pct, "%.0f%%", ev->share_pct);
	table_say(t, INDENT "- ",
		  "{event}: {BASE} -> {NEW}[ {for}][, {rate}]; {of the error} of the error");
}

static void add_score(struct table *t, const char *column, const struct diagnosis *d,
		      const struct diagnosed_function *f, enum detector detector)
{
	double limit = limit_of(d, f, detector);

	table_number(t, column, f->score[detector] / limit, "%s (limit %s)",
		     text_short(f->score[detector]).s, text_short(limit).s);
}

static void add_function(struct table *t, struct table *events, const struct diagnosis *d,
			 size_t rank, bool in_text)
{
	const struct diagnosed_function *f = &d->functions[rank];
	char *name = name_of(f);

	table_row(t)->page_only = !in_text;
	table_number(t, "rank", (double)rank + 1, "%zu", rank + 1);
	table_name(t, "function", name);
	table_words(t, "finding", "%s", finding_of(f));
	table_number(t, "flagged in", f->runs ? (double)f->flagged : NAN, "%zu of %zu run%s",
		     f->flagged, f->runs, text_plural(f->runs));
	table_figure(t, "of a run", f->anomalous ? f->cost_pct : NAN, text_change);
	add_score(t, "autoencoder", d, f, DETECTOR_AUTOENCODER);
	add_score(t, "robust", d, f, DETECTOR_ROBUST);
	table_words(t, "remark", "%s", f->may_be_luck ? "may be the luck of a boot" : "");
	table_say(t, "  {rank:2}. ", "{function}: {finding}");
	table_say(t, INDENT, "in {flagged in}[; roughly {of a run} of a run][; {remark}]");
	for (size_t i = 0; f->anomalous && i < f->symptom.nr_evidence; i++) {
		table_row(events)->page_only = !in_text || i >= MAX_EVIDENCE;
		table_name(events, "function", name);
		add_evidence(events, &f->symptom.evidence[i], d->anomalies.obs.calls_counted);
	}
	free(name);
}

/* A command is never wrapped, so that it can be pasted. */
static void add_advice(struct doc *doc, const struct diagnosis *d,
		       const struct diagnosed_function *f)
{
	struct advice advice = advice_for(d, f);

	doc_heading(doc, "What to try for %s: %s", f->name, advice.title)->show = SHOW_ON_PAGE;
	doc_paragraph(doc, INDENT, "%s", advice.hint);
	for (size_t i = 0; i < advice.commands.nr; i++)
		doc_literal(doc, INDENT "$ %s", advice.commands.items[i]);
	strlist_clear(&advice.commands);
}

/* Each cause's advice is given once, with its first function. */
static void add_functions(struct doc *doc, const struct diagnosis *d, size_t limit, bool brief)
{
	struct table *t = doc_table(doc, (struct table){
		brief ? "Functions with anomalous counters" : "Functions",
		brief || !d->nr_anomalous ? TITLE_ON_PAGE : TITLE_ABOVE,
		.caption = "The cost to a run is rough. Scores sort by their ratio to the limit.",
	});
	struct table *events = doc_table(doc, (struct table){
		"Events that depart", TITLE_ON_PAGE, .caption = "Medians.",
	});
	bool advised[NR_TOPICS] = {};

	for (size_t i = 0; i < (brief ? d->nr_anomalous : d->nr_functions); i++) {
		const struct symptom *symptom = &d->functions[i].symptom;
		bool in_text = i < d->nr_anomalous && i < limit;

		add_function(t, events, d, i, in_text);
		if (!in_text)
			continue;
		if (!brief)
			table_say(t, INDENT, "scores: autoencoder {autoencoder}, robust {robust}");
		if (!advised[symptom->cause] && symptom->direction != DIRECTION_BETTER)
			add_advice(doc, d, &d->functions[i]);
		advised[symptom->cause] = true;
	}
	doc_more(doc, d->nr_anomalous, limit, ", which --json lists");
}

/* For free(); NULL if no function had a run to judge. */
static char *tally(const struct diagnosis *d)
{
	size_t judged = 0;

	for (size_t i = 0; i < d->nr_functions; i++)
		judged += d->functions[i].runs > 0;
	if (!judged)
		return NULL;
	return xasprintf("%zu of %zu function%s anomalous, in %zu of %zu run%s", d->nr_anomalous,
			 judged, text_plural(judged), d->nr_anomalous_runs, d->nr_runs,
			 text_plural(d->nr_runs));
}

static void add_odd_runs(struct doc *doc, const struct diagnosis *d)
{
	struct strlist labels = {};
	char *joined;

	if (!d->nr_anomalous_runs || d->nr_anomalous_runs == d->nr_runs)
		return;
	for (size_t r = 0; r < d->nr_runs && labels.nr < MAX_LISTED_RUNS; r++)
		if (d->runs[r].anomalous)
			strlist_add(&labels, d->runs[r].label);
	joined = strlist_join(&labels, ", ");
	doc_field(doc, "  Runs: ", "%s%s", joined, d->nr_anomalous_runs > labels.nr ? ", ..." : "");
	strlist_clear(&labels);
	free(joined);
}

void diagnosis_print(FILE *out, const struct diagnosis *d, enum doc_format format, size_t limit)
{
	const struct observations *obs = &d->anomalies.obs;
	char *events = strlist_join(&obs->events, ", "), *count = tally(d);
	struct doc *doc = doc_create("diagnose", format);

	doc_finding(doc, verdict_tone(d->verdict), "%s%s%s", verdict_name(d->verdict),
		    count ? ": " : "", count ?: "");
	doc_field(doc, "BASE    ", "%s, %zu run%s", d->recs[BASE]->path ?: TEXT_MISSING,
		  obs->nr_base_runs, text_plural(obs->nr_base_runs));
	doc_field(doc, "NEW     ", "%s, %zu run%s", d->recs[NEW]->path ?: TEXT_MISSING, d->nr_runs,
		  text_plural(d->nr_runs));
	doc_field(doc, "Events  ", "%s", *events ? events : TEXT_MISSING);
	doc_gap(doc);
	doc_field(doc, "Verdict: ", "%s", verdict_name(d->verdict))->show = SHOW_IN_TEXT;
	if (count)
		doc_paragraph(doc, "  ", "%s", count)->show = SHOW_IN_TEXT;
	add_odd_runs(doc, d);
	if (d->reason)
		doc_paragraph(doc, "  ", "%s", d->reason);
	doc_chart(doc, draw_scores, d);
	doc_chart(doc, draw_runs, d);
	add_functions(doc, d, limit, false);
	doc_notes(doc, &d->notes);
	doc_print(out, doc);
	free(count);
	free(events);
}

void diagnosis_add_brief(struct doc *doc, const struct diagnosis *d)
{
	char *count = tally(d);

	doc_end_section(doc);
	if (count)
		doc_field(doc, "Counters: ", "%s", count);
	else
		doc_field(doc, "Counters: ", "not judged. %s", d->reason);
	add_functions(doc, d, BRIEF_FUNCTIONS, true);
	free(count);
}
