// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/doc/api.h"
#include "render/model.h"

struct fitted {
	const struct model *model;
	const struct prediction *prediction;
};

static struct text_number text_r2(double r2)
{
	return text_figure(r2, r2 > -100 ? "%.4f" : "%.1e", r2);
}

static void add_run(struct plot *fit, struct plot *residuals, enum ink ink, size_t run,
		    double predicted_s, double actual_s)
{
	double off_pct = 100 * (actual_s / predicted_s - 1);

	plot_point(fit, ink, 1e9 * predicted_s, 1e9 * actual_s, "run %zu: %s, predicted %s",
		   run + 1, text_duration(1e9 * actual_s).s, text_duration(1e9 * predicted_s).s);
	plot_point(residuals, ink, 1e9 * predicted_s, off_pct, "run %zu: %s", run + 1,
		   text_change(off_pct).s);
}

static void draw_fit(FILE *out, const void *data)
{
	const struct fitted *fitted = data;
	const struct model *m = fitted->model;
	const struct prediction *p = fitted->prediction;
	const double *held_out_s = m->validation.predicted_s;
	struct plot plots[] = { {
		.title = "Predicted against actual time",
		.caption = "Each run is predicted by a model that never saw it.",
		.x = { "predicted", .unit = AXIS_NS }, .y = { "actual", .unit = AXIS_NS },
	}, {
		.title = "Residuals",
		.caption = "A curve or a slope here is something that the model misses.",
		.x = { "predicted", .unit = AXIS_NS },
		.y = { "actual over predicted", .unit = AXIS_CHANGE },
	} };

	for (size_t i = 0; held_out_s && i < m->data.calls.rows; i++)
		add_run(plots, plots + 1, INK_BASE, i, held_out_s[i], m->data.time_s[i]);
	for (size_t i = 0; p && i < p->nr; i++)
		add_run(plots, plots + 1, INK_NEW, i, p->runs[i].predicted_s, p->runs[i].actual_s);
	plot_diagonal(plots);
	plot_line(plots + 1, INK_GUIDE, -INFINITY, 0, INFINITY, 0);
	for (size_t i = 0; i < 2; i++) {
		plot_key(&plots[i], INK_BASE, SHAPE_POINT, "held out");
		plot_key(&plots[i], INK_NEW, SHAPE_POINT, "from --predict");
		plot_print(out, &plots[i]);
	}
}

static void add_point(struct plot *plot, enum ink ink, const struct model_point *p, double x)
{
	char *name = p->criteria ? criteria_name(p->criteria) : NULL;

	plot_point(plot, ink, x, p->residual_pct, "%s%s%zu function%s, %s of the calls: R2 %s",
		   name ?: "", name ? ", " : "", p->nr_functions, text_plural(p->nr_functions),
		   text_percent(p->call_share_pct).s, text_r2(p->r2).s);
	if (name)
		plot_label(plot, x, p->residual_pct, "%s", name);
	else
		plot_label(plot, x, p->residual_pct, "%zu", p->nr_functions);
	free(name);
}

static void draw_path(FILE *out, const void *model)
{
	const struct model *m = model;
	/* The overhead is in proportion to the calls that are counted. */
	double per_share = m->overhead_pct / m->call_share_pct;
	bool priced = per_share > 0 && isfinite(per_share);
	double scale = priced ? per_share : 1;
	struct plot plot = {
		.title = "Accuracy against overhead, as functions are pruned",
		.caption = "From every function on the right to one on the left. The numbers are functions. Lower and further left is better.",
		.x = { priced ? "overhead of counting" : "share of the calls",
		       .unit = AXIS_PERCENT, .log = true },
		.y = { "spread of held-out residuals", .unit = AXIS_PERCENT }, .wide = true,
	};

	plot_line(&plot, INK_GUIDE, -INFINITY, 0, INFINITY, 0);
	for (size_t i = 0; i < m->nr_path; i++) {
		const struct model_point *p = &m->path[i];
		double x = scale * p->call_share_pct;

		if (i)
			plot_line(&plot, INK_PLAIN, scale * p[-1].call_share_pct,
				  p[-1].residual_pct, x, p->residual_pct);
		add_point(&plot, p->chosen ? INK_STRONG : INK_PLAIN, p, x);
	}
	for (size_t i = 0; i < m->nr_alternatives; i++)
		if (!m->alternatives[i].chosen)
			add_point(&plot, INK_NEW, &m->alternatives[i],
				  scale * m->alternatives[i].call_share_pct);
	plot_key(&plot, INK_STRONG, SHAPE_POINT, "this model");
	plot_key(&plot, INK_PLAIN, SHAPE_POINT, "more or fewer functions");
	plot_key(&plot, INK_NEW, SHAPE_POINT, "other selections");
	plot_print(out, &plot);
}

/* The headline, and why the model is not to be relied on. */
static void add_finding(struct doc *doc, const struct model *m)
{
	size_t candidates = m->data.calls.cols;
	bool budget = isfinite(m->budget_pct);

	switch (m->validation.quality) {
	case QUALITY_UNKNOWN:
		doc_finding(doc, TONE_UNSURE, "The model is untested");
		doc_paragraph(doc, "", "Too few runs to test the model: it takes at least %d.",
			      MIN_VALIDATION_RUNS);
		break;
	case QUALITY_STEADY:
		doc_finding(doc, TONE_PLAIN, "The times hardly vary");
		doc_paragraph(doc, "", "The times hardly vary, so there is little to explain and R2 says little.");
		break;
	case QUALITY_NOTHING:
		doc_finding(doc, TONE_UNSURE, "The model explains nothing");
		if (m->r2_full > 0.5)
			doc_paragraph(doc, "",
				      "These functions explain nothing, though others would%s.",
				      budget ? "; --budget may be too small" : "");
		else
			doc_paragraph(doc, "", "The counts explain nothing: the times vary for some other reason, such as work in user space, I/O or other load%s.",
				      budget ? ", or --budget is too small" : "");
		break;
	default:
		doc_finding(doc, TONE_GOOD,
			    "%zu of %zu function%s predict%s a run's time to about %s",
			    m->nr_terms, candidates, text_plural(candidates),
			    m->nr_terms == 1 ? "s" : "",
			    text_percent(m->validation.residual_pct).s);
	}
}

static void add_quality(struct doc *doc, const struct model *m)
{
	const struct validation *v = &m->validation;
	char *criteria = criteria_name(m->criteria), assumed[48] = "";

	if (m->overhead_assumed)
		snprintf(assumed, sizeof(assumed), " (assuming %d ns a call)", ASSUMED_PROBE_NS);
	doc_field(doc, "  selection                      ", "%s", criteria);
	doc_field(doc, "  kind                           ", "%s", kind_name(m->fit.kind));
	doc_field(doc, "  R2, held out                   ", "%s", text_r2(v->r2).s);
	if (m->criteria != CRITERION_BIT(CRITERION_ALL))
		doc_field(doc, "  R2 with every function         ", "%s (%s)",
			  text_r2(m->r2_full).s, kind_name(m->kind_full));
	doc_field(doc, "  spread of the times            ", "%s", text_percent(v->spread_pct).s);
	doc_field(doc, "  spread of the residuals        ", "%s", text_percent(v->residual_pct).s);
	doc_field(doc, "  share of the calls             ", "%s",
		  text_percent(m->call_share_pct).s);
	doc_field(doc, "  overhead of counting           ", "%s%s", text_percent(m->overhead_pct).s,
		  assumed);
	free(criteria);
}

static void add_terms(struct doc *doc, const struct model *m)
{
	bool forest = m->fit.kind == KIND_FOREST;
	struct table *t = doc_table(doc, (struct table){
		"Functions", TITLE_ON_PAGE,
		.line = forest ? "  {function:-34} {calls/run:12} {importance:11}" :
				 "  {function:-34} {calls/run:12} {time/call:11} {of time:9}",
	});

	for (size_t i = 0; i < m->nr_terms && table_row(t); i++) {
		const struct model_term *term = &m->terms[i];

		table_name(t, "function", term->name);
		table_figure(t, "calls/run", term->calls, text_count);
		if (forest) {
			table_figure(t, "importance", term->importance_pct, text_percent);
		} else {
			table_figure(t, "time/call", term->ns_per_call, text_duration);
			table_figure(t, "of time", term->time_share_pct, text_percent);
		}
		table_figure(t, "overhead", term->overhead_pct, text_percent);
	}
	if (!forest && m->fit.constant_s && table_row(t)) {
		table_name(t, "function", "(constant)");
		table_number(t, "calls/run", NAN, " ");
		table_figure(t, "time/call", 1e9 * m->fit.constant_s, text_duration);
		table_number(t, "of time", NAN, " ");
		table_number(t, "overhead", NAN, " ");
	}
	doc_gap(doc);
	doc_paragraph(doc, "",
		      forest ? "Importance is a function's share of what the trees explain." :
		      "A function's time stands for all the work that goes with its calls.");
}

static void add_points(struct table *t, const struct model_point *points, size_t nr)
{
	for (size_t i = 0; i < nr && table_row(t); i++) {
		const struct model_point *p = &points[i];
		char *name = points->criteria ? criteria_name(p->criteria) : NULL;

		table_words(t, "chosen", "%s", p->chosen ? "*" : "");
		if (name)
			table_words(t, "selection", "%s", name);
		table_number(t, "functions", (double)p->nr_functions, "%zu", p->nr_functions);
		table_figure(t, "of calls", p->call_share_pct, text_percent);
		table_figure(t, "R2", p->r2, text_r2);
		table_figure(t, "residual", p->residual_pct, text_percent);
		table_words(t, "kind", "%s", kind_name(p->kind));
		free(name);
	}
}

static void add_prediction(struct doc *doc, const struct model *m, const struct prediction *p)
{
	struct table *t = doc_table(doc, (struct table){
		"Predictions", TITLE_ON_PAGE, "Low and high are the ends of the 95% interval.",
		.line = "  {run:5} {predicted:10} {low:10} {high:10} {actual:10} {off by:8}  {range}",
		.head = "  {run:5} {predicted:10} {95% interval:21} {actual:10} {off by:8}",
	});
	const struct forecast *example = NULL;
	size_t outside = 0;

	for (size_t i = 0; i < p->nr && table_row(t); i++) {
		const struct forecast *f = &p->runs[i];
		char *functions = strlist_join(&f->outside, ", ");

		table_number(t, "run", (double)i + 1, "%zu", i + 1);
		table_figure(t, "predicted", 1e9 * f->predicted_s, text_duration);
		table_figure(t, "low", 1e9 * f->low_s, text_duration);
		table_figure(t, "high", 1e9 * f->high_s, text_duration);
		table_figure(t, "actual", 1e9 * f->actual_s, text_duration);
		table_figure(t, "off by", 100 * (f->actual_s / f->predicted_s - 1), text_change);
		table_words(t, "range", "%s", f->outside.nr ? "outside" : "");
		table_name(t, "in", functions);
		if (f->outside.nr && !outside++)
			example = f;
		free(functions);
	}
	if (!example)
		return;
	doc_gap(doc);
	doc_paragraph(doc, "",
		      "%zu run%s outside the range of counts that was learnt, such as run %td in %s. The interval does not hold there%s.",
		      outside, outside > 1 ? "s are" : " is", example - p->runs + 1,
		      example->outside.items[0],
		      m->fit.kind == KIND_FOREST ?
			      ", and a forest cannot extrapolate: try --kind nnls" : "");
}

void model_print(FILE *out, const struct model *m, const struct prediction *prediction,
		 enum doc_format format)
{
	const struct table alternatives = {
		"Other selections", TITLE_ON_PAGE,
		.line = "{chosen:1} {selection:-24} {functions:9} {of calls:8} {R2:8} {residual:8}  {kind:-8}",
	}, pruning = { .title = "Pruning", .title_place = TITLE_ON_PAGE };
	struct doc *doc = doc_create("model", format);
	struct fitted fitted = { m, prediction };
	size_t candidates = m->data.calls.cols;

	doc_paragraph(doc, "", "Model of %s: %zu run%s, %zu of %zu function%s", m->runs.rec->path,
		      m->runs.nr, text_plural(m->runs.nr), m->nr_terms, candidates,
		      text_plural(candidates));
	doc_gap(doc);
	add_quality(doc, m);
	doc_gap(doc);
	add_finding(doc, m);
	doc_gap(doc);
	doc_chart(doc, draw_fit, &fitted);
	doc_chart(doc, draw_path, m);
	add_terms(doc, m);
	if (m->time_driven.nr)
		doc_paragraph(doc, "", "Left out: %zu time-driven function%s.", m->time_driven.nr,
			      text_plural(m->time_driven.nr));
	for (size_t i = 0; i < m->notes.nr; i++)
		doc_field(doc, "Note: ", "%s", m->notes.items[i]);
	if (m->nr_alternatives) {
		doc_gap(doc);
		add_points(doc_table(doc, alternatives), m->alternatives, m->nr_alternatives);
	}
	if (prediction) {
		doc_gap(doc);
		add_prediction(doc, m, prediction);
	}
	add_points(doc_table(doc, pruning), m->path, m->nr_path);
	doc_print(out, doc);
}
