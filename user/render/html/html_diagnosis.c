// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/advice.h"
#include "render/diagnosis.h"
#include "render/html/html_pages.h"
#include "render/html/html_plot.h"
#include "util/alloc.h"

/* Scores far below their limit are drawn here, as the axes are logarithmic. */
#define LEAST_SCORE 0.01

/* For free(). */
static char *name_of(const struct diagnosed_function *f)
{
	return f->cpu < 0 ? xstrdup(f->name) : xasprintf("%s on CPU %d", f->name, f->cpu);
}

static const char *finding_of(const struct diagnosis *d, const struct diagnosed_function *f)
{
	struct advice advice;

	if (!f->anomalous)
		return f->runs ? "as in BASE" : "not judged";
	if (f->symptom.direction == DIRECTION_BETTER)
		return "better than in BASE";
	advice = advice_for(d, f);
	strlist_clear(&advice.commands);
	return advice.title;
}

/* Over its limit, so that 1 is the edge in every group. */
static double relative_score(const struct diagnosis *d, const struct diagnosed_function *f,
			     enum detector detector)
{
	if (!f->runs)
		return NAN;
	return f->score[detector] / (detector == DETECTOR_ROBUST ? d->anomalies.score_limit.value :
				     d->anomalies.error_limits[f->group].value);
}

static void print_lead(FILE *out, const struct diagnosis *d)
{
	const struct observations *obs = &d->anomalies.obs;
	size_t judged = diagnosis_count_judged(d);
	char *events = strlist_join(&obs->events, ", ");

	if (judged)
		html_begin(out, "diagnose", html_verdict_tone(d->verdict),
			   "%s: %zu of %zu function%s anomalous, in %zu of %zu run%s",
			   verdict_name(d->verdict), d->nr_anomalous, judged, text_plural(judged),
			   d->nr_anomalous_runs, d->nr_runs, text_plural(d->nr_runs));
	else
		html_begin(out, "diagnose", html_verdict_tone(d->verdict), "%s",
			   verdict_name(d->verdict));
	if (d->reason)
		html_element(out, "p", "%s", d->reason);
	html_element(out, "p", "Learnt from %zu run%s of %s, and tried on %s.", obs->nr_base_runs,
		     text_plural(obs->nr_base_runs), d->recs[BASE]->path ?: "BASE",
		     d->recs[NEW]->path ?: "NEW");
	html_element(out, "p class=\"caption\"", "Events: %s", *events ? events : "none");
	html_lead_end(out);
	free(events);
}

static void print_scores(FILE *out, const struct diagnosis *d)
{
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
		double x = relative_score(d, f, DETECTOR_AUTOENCODER);
		double y = relative_score(d, f, DETECTOR_ROBUST);
		char *name = name_of(f);

		plot_point(&plot, f->anomalous ? INK_WORSE : INK_BASE,
			   x < LEAST_SCORE ? LEAST_SCORE : x,
			   y < LEAST_SCORE ? LEAST_SCORE : y, "%s: %s", name, finding_of(d, f));
		free(name);
	}
	plot_key(&plot, INK_WORSE, SHAPE_POINT, "anomalous");
	plot_key(&plot, INK_BASE, SHAPE_POINT, "as in BASE");
	plot_print(out, &plot);
}

static void print_runs(FILE *out, const struct diagnosis *d)
{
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

static void print_advice(FILE *out, const struct diagnosis *d, const struct diagnosed_function *f)
{
	struct advice advice = advice_for(d, f);
	char *name = name_of(f);

	html_element(out, "h3", "%s: %s", name, advice.title);
	html_element(out, "p", "%s", advice.hint);
	for (size_t i = 0; i < advice.commands.nr; i++)
		html_element(out, "pre", "%s", advice.commands.items[i]);
	strlist_clear(&advice.commands);
	free(name);
}

static void print_evidence(FILE *out, const struct diagnosis *d)
{
	struct html_table t = table_begin(out, "Events that depart",
		d->anomalies.obs.calls_counted ?
		"Medians for one call, unless the event is a ratio." :
		"Medians for one run, unless the event is a ratio.");

	for (size_t i = 0; i < d->nr_anomalous; i++) {
		const struct diagnosed_function *f = &d->functions[i];
		char *name = name_of(f);

		for (size_t k = 0; k < f->symptom.nr_evidence; k++) {
			const struct evidence *ev = &f->symptom.evidence[k];
			double rate_pct = 100 * (ev->rate[NEW] / ev->rate[BASE] - 1);

			table_name(&t, "Function", name);
			table_name(&t, "Event", ev->event);
			table_figure(&t, "BASE", ev->per_call[BASE], text_short);
			table_figure(&t, "NEW", ev->per_call[NEW], text_short);
			table_figure(&t, "Change",
				     100 * (ev->per_call[NEW] / ev->per_call[BASE] - 1),
				     text_change);
			table_figure(&t, "For an instruction",
				     ev->per_instruction ? rate_pct : NAN, text_change);
			table_figure(&t, "Share of the error", ev->share_pct, text_percent);
			table_end_row(&t);
		}
		free(name);
	}
	table_end(&t);
}

void diagnosis_print_findings_html(FILE *out, const struct diagnosis *d, size_t limit)
{
	bool advised[NR_TOPICS] = {};
	size_t nr = 0;

	for (size_t i = 0; i < d->nr_anomalous && nr < limit; i++) {
		const struct symptom *symptom = &d->functions[i].symptom;

		if (symptom->direction == DIRECTION_BETTER || advised[symptom->cause])
			continue;
		if (!nr++)
			fputs("<section><h2>What the counters suggest</h2>\n<p class=\"caption\">Each kind of trouble, with the function that has it worst.</p>\n",
			      out);
		advised[symptom->cause] = true;
		print_advice(out, d, &d->functions[i]);
	}
	if (nr)
		fputs("</section>\n", out);
	print_evidence(out, d);
}

static void print_functions(FILE *out, const struct diagnosis *d)
{
	struct html_table t = table_begin(out, "Functions",
		"The anomalous come first. Scores are multiples of their limits.");

	for (size_t i = 0; i < d->nr_functions; i++) {
		const struct diagnosed_function *f = &d->functions[i];
		char *name = name_of(f);

		table_name(&t, "Function", name);
		table_words(&t, "Finding", "%s", finding_of(d, f));
		table_figure(&t, "Flagged", f->runs ? (double)f->flagged : NAN, text_count);
		table_figure(&t, "Of runs", (double)f->runs, text_count);
		table_figure(&t, "Rough cost to a run", f->anomalous ? f->cost_pct : NAN,
			     text_change);
		table_figure(&t, "Autoencoder", relative_score(d, f, DETECTOR_AUTOENCODER),
			     text_short);
		table_figure(&t, "Robust z", relative_score(d, f, DETECTOR_ROBUST), text_short);
		table_end_row(&t);
		free(name);
	}
	table_end(&t);
}

void diagnosis_print_html(FILE *out, const struct diagnosis *d, size_t limit)
{
	struct html_quote quote;

	print_lead(out, d);
	print_scores(out, d);
	print_runs(out, d);
	print_functions(out, d);
	diagnosis_print_findings_html(out, d, limit);
	html_notes(out, &d->notes);
	diagnosis_print_text(html_quote_begin(&quote), d, limit);
	html_quote_end(&quote, out, HTML_AS_TEXT);
	html_end(out);
}
