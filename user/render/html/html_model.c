// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/html/html_pages.h"
#include "render/html/html_plot.h"
#include "render/model.h"

static void print_lead(FILE *out, const struct model *m)
{
	const struct validation *v = &m->validation;
	char *warning = model_warning(m), *criteria = criteria_name(m->criteria);
	size_t candidates = m->data.calls.cols;

	if (v->quality == QUALITY_EXPLAINS)
		html_begin(out, "model", TONE_GOOD,
			   "%zu of %zu function%s predict%s a run's time to about %s",
			   m->nr_terms, candidates, text_plural(candidates),
			   m->nr_terms == 1 ? "s" : "", text_percent(v->residual_pct).s);
	else
		html_begin(out, "model", v->quality == QUALITY_STEADY ? TONE_PLAIN : TONE_UNSURE,
			   "%s", v->quality == QUALITY_STEADY ? "The times hardly vary" :
			   v->quality == QUALITY_UNKNOWN ? "The model is untested" :
							   "The model explains nothing");
	if (warning)
		html_element(out, "p", "%s", warning);
	html_element(out, "p", "%s: %zu run%s. Selection: %s. Kind: %s.", m->runs.rec->path,
		     m->runs.nr, text_plural(m->runs.nr), criteria, kind_name(m->fit.kind));
	if (m->time_driven.nr)
		html_element(out, "p", "Left out: %zu clock%s, whose calls follow time.",
			     m->time_driven.nr, text_plural(m->time_driven.nr));
	html_figure(out, "R2, held out", text_r2(v->r2));
	html_figure(out, "R2 with every function", text_r2(m->r2_full));
	html_figure(out, "Spread of the times", text_percent(v->spread_pct));
	html_figure(out, "Spread of the residuals", text_percent(v->residual_pct));
	html_figure(out, "Share of the calls", text_percent(m->call_share_pct));
	html_figure(out, m->overhead_assumed ? "Overhead, assumed" : "Overhead",
		    text_percent(m->overhead_pct));
	html_lead_end(out);
	free(criteria);
	free(warning);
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

static void print_fit(FILE *out, const struct model *m, const struct prediction *p)
{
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

static void print_path(FILE *out, const struct model *m)
{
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

static void print_terms(FILE *out, const struct model *m)
{
	bool forest = m->fit.kind == KIND_FOREST;
	struct html_table t = table_begin(out, "Functions",
		forest ? "Importance is a share of what the trees explain." :
			 "A call stands for all the work that goes with it.");

	for (size_t i = 0; i < m->nr_terms; i++) {
		const struct model_term *term = &m->terms[i];

		table_name(&t, "Function", term->name);
		table_figure(&t, "Calls in a run", term->calls, text_count);
		if (forest) {
			table_figure(&t, "Importance", term->importance_pct, text_percent);
		} else {
			table_figure(&t, "Time for a call", term->ns_per_call, text_duration);
			table_figure(&t, "Share of the time", term->time_share_pct, text_percent);
		}
		table_figure(&t, "Overhead", term->overhead_pct, text_percent);
		table_end_row(&t);
	}
	table_end(&t);
}

static void print_points(FILE *out, const char *title, const struct model_point *points, size_t nr)
{
	struct html_table t = table_begin(out, title, NULL);

	for (size_t i = 0; i < nr; i++) {
		const struct model_point *p = &points[i];
		char *name = p->criteria ? criteria_name(p->criteria) : NULL;

		if (points->criteria)
			table_words(&t, "Selection", "%s", name ?: "");
		table_figure(&t, "Functions", (double)p->nr_functions, text_count);
		table_figure(&t, "Share of the calls", p->call_share_pct, text_percent);
		table_figure(&t, "R2", p->r2, text_r2);
		table_figure(&t, "Residuals", p->residual_pct, text_percent);
		table_words(&t, "Kind", "%s%s", kind_name(p->kind),
			    p->chosen ? ": this model" : "");
		table_end_row(&t);
		free(name);
	}
	table_end(&t);
}

static void print_prediction(FILE *out, const struct prediction *p)
{
	struct html_table t = table_begin(out, "Predictions",
		"The interval does not hold for counts outside what was learnt.");

	for (size_t i = 0; p && i < p->nr; i++) {
		const struct forecast *f = &p->runs[i];
		char *outside = strlist_join(&f->outside, ", ");

		table_figure(&t, "Run", (double)i + 1, text_count);
		table_figure(&t, "Predicted", 1e9 * f->predicted_s, text_duration);
		table_range(&t, "95% interval", 1e9 * f->low_s, 1e9 * f->high_s, text_duration);
		table_figure(&t, "Actual", 1e9 * f->actual_s, text_duration);
		table_figure(&t, "Off by", 100 * (f->actual_s / f->predicted_s - 1), text_change);
		table_name(&t, "Outside", outside);
		table_end_row(&t);
		free(outside);
	}
	table_end(&t);
}

void model_print_html(FILE *out, const struct model *model, const struct prediction *prediction)
{
	struct html_quote quote;

	print_lead(out, model);
	print_fit(out, model, prediction);
	print_path(out, model);
	print_terms(out, model);
	print_prediction(out, prediction);
	print_points(out, "Other selections", model->alternatives, model->nr_alternatives);
	print_points(out, "Pruning", model->path, model->nr_path);
	html_notes(out, &model->notes);
	model_print_text(html_quote_begin(&quote), model, prediction);
	html_quote_end(&quote, out, HTML_AS_TEXT);
	html_end(out);
}
