// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/compare.h"
#include "render/history.h"
#include "render/html/html_pages.h"
#include "render/html/html_plot.h"
#include "util/alloc.h"

static void print_lead(FILE *out, const struct history *h)
{
	const struct change *last = h->nr_changes ? &h->changes[h->nr_changes - 1] : NULL;
	size_t nr[VERDICT_IMPROVEMENT + 1] = {}, rows = h->series->labels.nr;

	for (size_t i = 0; i < h->nr_changes; i++)
		nr[h->changes[i].verdict]++;
	html_begin(out, "history", nr[VERDICT_REGRESSION] ? TONE_BAD :
				   nr[VERDICT_IMPROVEMENT] ? TONE_GOOD : TONE_PLAIN,
		   "%zu change%s of %g%% or more in %zu result%s", h->nr_changes,
		   text_plural(h->nr_changes), h->threshold_pct, rows, text_plural(rows));
	if (last)
		html_element(out, "p", "The latest is %s in %s, at %s.",
			     text_change(last->change_pct).s,
			     h->series->metrics[last->metric].name, history_row(h, last->index).s);
	if (nr[VERDICT_REGRESSION] || nr[VERDICT_IMPROVEMENT]) {
		html_figure(out, "Regressions", text_count((double)nr[VERDICT_REGRESSION]));
		html_figure(out, "Improvements", text_count((double)nr[VERDICT_IMPROVEMENT]));
	}
	if (nr[VERDICT_INCONCLUSIVE])
		html_element(out, "p class=\"caption\"",
			     "Some have no direction: --metric NAME[higher] or NAME[lower] says which way is better.");
	html_lead_end(out);
}

static void add_value(struct plot *plot, const struct history *h, size_t m, size_t row,
		      enum ink ink)
{
	const struct series_metric *metric = &h->series->metrics[m];
	double value = metric->values[row];

	plot_point(plot, ink, (double)row, plot->y.unit == AXIS_NS ? 1e9 * value : value, "%s: %s",
		   history_row(h, row).s, history_level(metric, value).s);
}

static int compare_sizes(const void *a, const void *b)
{
	double x = fabs(((const struct change *)a)->change_pct);
	double y = fabs(((const struct change *)b)->change_pct);

	return (x < y) - (x > y);
}

/* The largest first, as their labels are the ones to keep. */
static void add_changes(struct plot *plot, const struct history *h, size_t m)
{
	struct change *changes = xcalloc(h->nr_changes + 1, sizeof(*changes));
	size_t nr = 0;

	for (size_t i = 0; i < h->nr_changes; i++)
		if (h->changes[i].metric == m)
			changes[nr++] = h->changes[i];
	qsort(changes, nr, sizeof(*changes), compare_sizes);
	for (size_t i = 0; i < nr; i++) {
		double x = (double)changes[i].index - 0.5;

		plot_line(plot, INK_WORSE, x, -INFINITY, x, INFINITY);
		plot_label(plot, x, INFINITY, "%s", text_change(changes[i].change_pct).s);
	}
	free(changes);
}

static void print_series(FILE *out, const struct history *h, size_t m)
{
	static const char *const directions[] = { NULL, "Lower is better.", "Higher is better." };
	const struct series_metric *metric = &h->series->metrics[m];
	const struct track *track = &h->tracks[m];
	bool seconds = !strcmp(metric->traits.unit, "s");
	double scale = seconds ? 1e9 : 1;
	struct plot plot = {
		.title = metric->name, .caption = directions[metric->traits.better],
		.x.names = &h->series->labels, .wide = true,
		.y.label = seconds ? NULL : metric->traits.unit,
		.y.unit = seconds ? AXIS_NS : AXIS_NUMBER,
	};

	for (size_t row = 0, next = 0; row < h->series->labels.nr; row++) {
		bool outlier = next < track->nr_outliers && track->outliers[next].index == row;

		add_value(&plot, h, m, row, outlier ? INK_WORSE : INK_PLAIN);
		next += outlier;
	}
	for (size_t i = 0; i < track->nr_segments; i++) {
		const struct segment *s = &track->segments[i];

		plot_line(&plot, INK_STRONG, (double)s->first - 0.5, scale * s->level,
			  (double)s->end - 0.5, scale * s->level);
	}
	add_changes(&plot, h, m);
	plot_key(&plot, INK_PLAIN, SHAPE_POINT, "result");
	plot_key(&plot, INK_STRONG, SHAPE_LINE, "level");
	plot_key(&plot, INK_WORSE, SHAPE_LINE, "change point");
	plot_key(&plot, INK_WORSE, SHAPE_POINT, "outlier");
	plot_print(out, &plot);
}

static void add_place(struct html_table *t, const struct history *h, size_t m, size_t row)
{
	table_figure(t, "Row", (double)row, text_count);
	table_name(t, "Label", h->series->labels.items[row]);
	table_name(t, "Metric", h->series->metrics[m].name);
}

static void add_level(struct html_table *t, const char *column, const struct history *h, size_t m,
		      double value)
{
	table_number(t, column, value, history_level(&h->series->metrics[m], value).s);
}

static void print_changes(FILE *out, const struct history *h)
{
	struct html_table t = table_begin(out, "Changes",
					  "The row is the first at the new level, from 0.");
	bool explained = false;

	for (size_t i = 0; i < h->nr_changes; i++)
		explained = explained || h->changes[i].comparison;
	for (size_t i = 0; i < h->nr_changes; i++) {
		const struct change *c = &h->changes[i];
		const struct causes *causes = c->comparison ? &c->comparison->blame.causes : NULL;

		add_place(&t, h, c->metric, c->index);
		add_level(&t, "Before", h, c->metric, c->before);
		add_level(&t, "After", h, c->metric, c->after);
		table_figure(&t, "Change", c->change_pct, text_change);
		table_words(&t, "Verdict", "%s",
			    c->verdict == VERDICT_INCONCLUSIVE ? "no direction" :
								 verdict_name(c->verdict));
		if (explained)
			table_name(&t, "First cause",
				   causes && causes->nr ? causes->items[0].function : NULL);
		table_end_row(&t);
	}
	table_end(&t);
}

static void print_explanations(FILE *out, const struct history *h)
{
	for (size_t i = 0; i < h->nr_changes; i++) {
		const struct change *c = &h->changes[i];
		struct html_quote quote;
		char *summary;

		if (!c->comparison || (i && c[-1].comparison == c->comparison))
			continue;
		summary = xasprintf("What changed at %s", history_row(h, c->index).s);
		compare_print_explanation(html_quote_begin(&quote), c->comparison);
		html_quote_end(&quote, out, summary);
		free(summary);
	}
}

static void print_oddities(FILE *out, const struct history *h)
{
	struct html_table t = table_begin(out, "Outliers and drift", NULL);

	for (size_t m = 0; m < h->series->nr_metrics; m++) {
		const struct track *track = &h->tracks[m];

		for (size_t i = 0; i < track->nr_segments; i++) {
			const struct segment *s = &track->segments[i];

			if (isnan(s->drift_pct))
				continue;
			add_place(&t, h, m, s->first);
			add_level(&t, "Value", h, m, s->level);
			table_figure(&t, "Change", s->drift_pct, text_change);
			table_words(&t, "What", "drift, up to %s", history_row(h, s->end - 1).s);
			table_end_row(&t);
		}
		for (size_t i = 0; i < track->nr_outliers; i++) {
			const struct outlier *o = &track->outliers[i];

			add_place(&t, h, m, o->index);
			add_level(&t, "Value", h, m, h->series->metrics[m].values[o->index]);
			table_figure(&t, "Change", o->change_pct, text_change);
			table_words(&t, "What", "outlier%s",
				    o->latest ? ", or the start of a change" : "");
			table_end_row(&t);
		}
	}
	table_end(&t);
}

void history_print_html(FILE *out, const struct history *h)
{
	struct html_quote quote;

	print_lead(out, h);
	for (size_t m = 0; m < h->series->nr_metrics; m++)
		if (h->tracks[m].nr_segments > 1)
			print_series(out, h, m);
	print_changes(out, h);
	print_explanations(out, h);
	for (size_t m = 0; m < h->series->nr_metrics; m++)
		if (h->tracks[m].nr_segments <= 1)
			print_series(out, h, m);
	print_oddities(out, h);
	html_notes(out, &h->notes);
	history_print_text(html_quote_begin(&quote), h);
	html_quote_end(&quote, out, HTML_AS_TEXT);
	html_end(out);
}
