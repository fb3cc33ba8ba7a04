// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "render/compare_setup.h"
#include "render/compare_verdict.h"
#include "render/html/html_maps.h"
#include "render/html/html_pages.h"
#include "util/alloc.h"

#define MAX_FINDINGS 3

static const char *const side_names[NR_SIDES] = { "BASE", "NEW" };

static void print_lead(FILE *out, const struct comparison *c)
{
	const struct causes *causes = &c->blame.causes;
	struct strlist grounds = compare_grounds(c);
	char *verdict = compare_verdict_words(c);
	struct html_quote quote;

	html_begin(out, c->checked.runs ? "check" : "compare", html_verdict_tone(c->decision.verdict),
		   "%s", verdict);
	for (size_t i = 0; i < grounds.nr; i++)
		html_element(out, "p", "%s", grounds.items[i]);
	if (causes->nr)
		html_element(out, "p",
			     "The first of %zu cause%s is %s (%s), with %.0f%% of the change.",
			     causes->nr, text_plural(causes->nr), causes->items[0].function,
			     cause_kind_name(causes->items[0].kind), causes->items[0].share_pct);
	else if (c->blame.reason)
		html_element(out, "p", "No cause is named. %s", c->blame.reason);
	compare_print_sides(html_quote_begin(&quote), c);
	html_quote_end(&quote, out, NULL);
	html_lead_end(out);
	strlist_clear(&grounds);
	free(verdict);
}

static void add_estimate(struct plot *plot, struct strlist *rows, const char *name,
			 struct estimate log_ratio)
{
	struct estimate e = estimate_percent(log_ratio);
	double row = (double)rows->nr;

	if (!isfinite(e.value))
		return;
	strlist_add(rows, name);
	plot_line(plot, INK_STRONG, e.low, row, e.high, row);
	plot_point(plot, INK_STRONG, e.value, row, "%s: %s", name, text_change(e.value).s);
	if (isnan(e.low))
		plot_label(plot, INFINITY, row, "%s, no interval", text_change(e.value).s);
	else
		plot_label(plot, INFINITY, row, "%s (%s to %s)", text_change(e.value).s,
			   text_change(e.low).s, text_change(e.high).s);
}

static void print_intervals(FILE *out, const struct comparison *c)
{
	const struct split *s = &c->split;
	struct strlist rows = {};
	struct plot plot = {
		.title = "Cost, volume and total",
		.caption = "The change from BASE to NEW, with its 95% interval.",
		.x.unit = AXIS_CHANGE, .y.names = &rows, .wide = true,
	};

	plot_box(&plot, INK_GUIDE, -c->threshold_pct, -INFINITY, c->threshold_pct, INFINITY,
		 "within %g%%", c->threshold_pct);
	plot_line(&plot, INK_GUIDE, 0, -INFINITY, 0, INFINITY);
	add_estimate(&plot, &rows, "cost: time for the same calls", s->cost);
	add_estimate(&plot, &rows,
		     s->fixed_time ? "volume: calls for the same work" : "volume: calls made",
		     s->volume);
	add_estimate(&plot, &rows,
		     s->fixed_time ? "total: time for the same work" : "total: time of a run",
		     s->total);
	if (s->fixed_time)
		add_estimate(&plot, &rows, "work: done in a run", s->work);
	add_estimate(&plot, &rows, "bare: the total with no probes", s->bare);
	plot_key(&plot, INK_GUIDE, SHAPE_BOX, "within the threshold");
	plot_print(out, &plot);
	strlist_clear(&rows);
}

static void add_run(struct plot *plot, const struct judged_run *run, double x, double y)
{
	plot_point(plot, run->side == BASE ? INK_BASE : INK_NEW, x, y, "%s: %s, predicted %s%s",
		   side_names[run->side], text_duration(1e9 * run->actual_s).s,
		   text_duration(1e9 * run->predicted_s).s, run->stalled ? ", stalled" : "");
}

static void print_with_sides(FILE *out, struct plot *plot)
{
	plot_key(plot, INK_BASE, SHAPE_POINT, "BASE");
	plot_key(plot, INK_NEW, SHAPE_POINT, "NEW");
	plot_print(out, plot);
}

static void print_runs(FILE *out, const struct split *s)
{
	struct plot fit = {
		.title = "Predicted against actual time",
		.caption = "BASE's model predicts each run from its calls. A run above the line took longer than its calls explain.",
		.x = { "predicted", .unit = AXIS_NS }, .y = { "actual", .unit = AXIS_NS },
	}, residuals = {
		.title = "Residuals of both sides",
		.caption = "How much longer each run took than predicted. BASE's runs were held out of the fit. The gap between the sides is the cost.",
		.x = { "run", .unit = AXIS_WHOLE },
		.y = { "actual over predicted", .unit = AXIS_CHANGE },
	}, times = {
		.title = "Time of each run",
		.x = { "run", .unit = AXIS_WHOLE }, .y.unit = AXIS_NS, .wide = true,
	};

	for (size_t i = 0; i < s->nr_runs; i++) {
		const struct judged_run *run = &s->runs[i];

		add_run(&fit, run, 1e9 * run->predicted_s, 1e9 * run->actual_s);
		add_run(&residuals, run, (double)i + 1, 100 * expm1(run->residual));
		if (isnan(run->predicted_s))
			add_run(&times, run, (double)i + 1, 1e9 * run->actual_s);
	}
	plot_diagonal(&fit);
	plot_line(&residuals, INK_GUIDE, -INFINITY, 0, INFINITY, 0);
	print_with_sides(out, &fit);
	print_with_sides(out, &residuals);
	print_with_sides(out, &times);
}

static void add_change(struct html_table *t, struct estimate log_ratio)
{
	struct estimate e = estimate_percent(log_ratio);

	table_figure(t, "Change", e.value, text_change);
	table_range(t, "95% interval", e.low, e.high, text_change);
}

static void print_scores(FILE *out, const struct comparison *c)
{
	struct html_table t = table_begin(out, "Metrics",
					  "Medians of what the benchmark reported.");

	for (size_t i = 0; i < c->metrics.nr; i++) {
		const struct metric_change *score = &c->metrics.items[i];
		const struct decision *r = score->modelled ? &c->primary : &score->decision;

		table_name(&t, "Metric", score->name);
		table_words(&t, "Unit", "%s", score->traits.unit);
		table_figure(&t, "BASE", score->median[BASE], text_short);
		table_figure(&t, "NEW", score->median[NEW], text_short);
		add_change(&t, score->change);
		table_words(&t, "Verdict", "%s",
			    r->judged == JUDGED_NOTHING ? "not judged" : verdict_name(r->verdict));
		table_end_row(&t);
	}
	table_end(&t);
}

static void print_counts(FILE *out, const struct counts *counts)
{
	struct html_table t = table_begin(out, "Counts that changed", "Calls in a mean run.");

	for (size_t i = 0; i < counts->nr_changes; i++) {
		const struct count_change *c = &counts->changes[i];

		table_name(&t, "Function", c->name);
		table_figure(&t, "BASE", c->calls[BASE], text_count);
		table_figure(&t, "NEW", c->calls[NEW], text_count);
		add_change(&t, c->change);
		table_end_row(&t);
	}
	table_end(&t);
}

static void print_moves(FILE *out, const struct blame *blame)
{
	struct html_table t = table_begin(out, "Code that only moved",
					  "It was renamed or inlined.");

	for (size_t i = 0; i < blame->nr_moves; i++) {
		table_name(&t, "In BASE", blame->moves[i].name[BASE] ?: "(inlined)");
		table_name(&t, "In NEW", blame->moves[i].name[NEW] ?: "(inlined)");
		table_end_row(&t);
	}
	table_end(&t);
}

static void print_differences(FILE *out, const struct differences *differences)
{
	struct html_table t = table_begin(out, "Recorded differences", NULL);

	for (size_t i = 0; i < differences->nr; i++) {
		const struct difference *d = &differences->items[i];

		table_name(&t, "What", d->key);
		table_name(&t, "BASE", d->base ?: "(not set)");
		table_name(&t, "NEW", d->new ?: "(not set)");
		table_end_row(&t);
	}
	table_end(&t);
}

void compare_print_html(FILE *out, const struct comparison *c, const struct flame *flame)
{
	struct html_quote quote;

	print_lead(out, c);
	print_intervals(out, c);
	print_runs(out, &c->split);
	print_scores(out, c);
	causes_print_html(out, &c->blame.causes);
	flame_print_html(out, flame, true);
	print_counts(out, &c->split.counts);
	if (c->diagnosed)
		diagnosis_print_findings_html(out, &c->diagnosis, MAX_FINDINGS);
	sched_changes_print_html(out, &c->sched);
	print_moves(out, &c->blame);
	print_differences(out, &c->differences);
	html_notes(out, &c->notes);
	compare_print_text(html_quote_begin(&quote), c, false);
	html_quote_end(&quote, out, HTML_AS_TEXT);
	html_end(out);
}
