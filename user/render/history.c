// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "render/compare.h"
#include "render/doc/api.h"
#include "render/history.h"

#define MAX_OUTLIERS 10
#define MAX_LABEL 120

struct words {
	char s[MAX_LABEL + 40];
};

/* A value with its unit. */
static struct words level_words(const struct series_metric *metric, double value)
{
	const char *unit = metric->traits.unit;
	struct words words;

	if (!strcmp(unit, "s"))
		snprintf(words.s, sizeof(words.s), "%s", text_duration(1e9 * value).s);
	else if (fabs(value) >= 1000 && fabs(value) < 1e9)
		snprintf(words.s, sizeof(words.s), "%s%s%s", text_count(round(value)).s,
			 *unit ? " " : "", unit);
	else
		snprintf(words.s, sizeof(words.s), "%.4g%s%s", value, *unit ? " " : "", unit);
	return words;
}

/* "row 7 (v6.12)", with no label if that only repeats the number. */
static struct words row_words(const struct history *h, size_t row)
{
	const char *label = h->series->labels.items[row];
	struct words words;
	size_t length = (size_t)snprintf(words.s, sizeof(words.s), "row %zu", row);

	if (*label && strcmp(words.s + strlen("row "), label) != 0)
		snprintf(words.s + length, sizeof(words.s) - length, " (%.*s)", MAX_LABEL, label);
	return words;
}

static void add_value(struct plot *plot, const struct history *h, size_t m, size_t row,
		      enum ink ink)
{
	const struct series_metric *metric = &h->series->metrics[m];
	double value = metric->values[row];

	plot_point(plot, ink, (double)row, plot->y.unit == AXIS_NS ? 1e9 * value : value, "%s: %s",
		   row_words(h, row).s, level_words(metric, value).s);
}

static int compare_sizes(const void *a, const void *b)
{
	double x = fabs(((const struct change *)a)->change_pct);
	double y = fabs(((const struct change *)b)->change_pct);

	return (x < y) - (x > y);
}

/* The largest first, as their labels are the ones to keep. */
static void mark_changes(struct plot *plot, const struct history *h, size_t m)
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

static void draw_series(FILE *out, const struct history *h, size_t m)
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
	mark_changes(&plot, h, m);
	plot_key(&plot, INK_PLAIN, SHAPE_POINT, "result");
	plot_key(&plot, INK_STRONG, SHAPE_LINE, "level");
	plot_key(&plot, INK_WORSE, SHAPE_LINE, "change point");
	plot_key(&plot, INK_WORSE, SHAPE_POINT, "outlier");
	plot_print(out, &plot);
}

static void draw_changed(FILE *out, const void *history)
{
	const struct history *h = history;

	for (size_t m = 0; m < h->series->nr_metrics; m++)
		if (h->tracks[m].nr_segments > 1)
			draw_series(out, h, m);
}

static void draw_unchanged(FILE *out, const void *history)
{
	const struct history *h = history;

	for (size_t m = 0; m < h->series->nr_metrics; m++)
		if (h->tracks[m].nr_segments <= 1)
			draw_series(out, h, m);
}

static void add_place(struct table *t, const char *column, const struct history *h, size_t row)
{
	table_number(t, column, (double)row, "%s", row_words(h, row).s);
}

static void add_level(struct table *t, const char *column, const struct series_metric *metric,
		      double value)
{
	table_number(t, column, value, "%s", level_words(metric, value).s);
}

static bool same_place(const struct change *a, const struct change *b)
{
	return a->index == b->index && a->previous == b->previous;
}

static void add_changes(struct doc *doc, const struct history *h)
{
	struct table *t = doc_table(doc, (struct table){
		"Changes", TITLE_ON_PAGE,
		.caption = "The row is the first at the new level, from 0. A verdict needs a direction, from --metric NAME[higher] or NAME[lower].",
	});
	bool explained = false;

	for (size_t i = 0; i < h->nr_changes; i++)
		explained = explained || h->changes[i].comparison;
	for (size_t i = 0; i < h->nr_changes && table_row(t); i++) {
		const struct change *c = &h->changes[i];
		const struct series_metric *metric = &h->series->metrics[c->metric];
		const struct causes *causes = c->comparison ? &c->comparison->blame.causes : NULL;

		add_place(t, "at", h, c->index);
		table_name(t, "metric", metric->name);
		add_level(t, "before", metric, c->before);
		add_level(t, "after", metric, c->after);
		table_figure(t, "change", c->change_pct, text_change);
		table_words(t, "verdict", "%s",
			    c->verdict == VERDICT_INCONCLUSIVE ? TEXT_MISSING :
				    verdict_name(c->verdict));
		if (explained)
			table_name(t, "first cause",
				   causes && causes->nr ? causes->items->function : NULL);
		if (!i || !same_place(c - 1, c))
			doc_heading(doc, "Change at %s, after %s", row_words(h, c->index).s,
				    row_words(h, c->previous).s)->show = SHOW_IN_TEXT;
		table_say(t, "  ", "{metric}: {before} -> {after}[, {change}][, {verdict}]");
		if (c->comparison && (i + 1 == h->nr_changes || !same_place(c, c + 1)))
			compare_add_explanation(doc_fold(doc, true, "What changed at %s",
							 row_words(h, c->index).s), c->comparison);
	}
}

static void add_drifts(struct doc *doc, const struct history *h)
{
	struct table *t = doc_table(doc, (struct table){ .title = "Drift, with no one step" });

	for (size_t m = 0; m < h->series->nr_metrics; m++) {
		for (size_t i = 0; i < h->tracks[m].nr_segments; i++) {
			const struct segment *segment = &h->tracks[m].segments[i];

			if (isnan(segment->drift_pct))
				continue;
			table_row(t);
			table_name(t, "metric", h->series->metrics[m].name);
			table_figure(t, "change", segment->drift_pct, text_change);
			add_place(t, "from", h, segment->first);
			add_place(t, "to", h, segment->end - 1);
			table_say(t, "  ", "{metric}: {change} from {from} to {to}");
		}
	}
}

static void add_outliers(struct doc *doc, const struct history *h)
{
	struct table *t = doc_table(doc, (struct table){ .title = "Outliers" });

	for (size_t m = 0; m < h->series->nr_metrics; m++) {
		const struct series_metric *metric = &h->series->metrics[m];
		const struct track *track = &h->tracks[m];
		size_t skipped = track->nr_outliers > MAX_OUTLIERS ?
			track->nr_outliers - MAX_OUTLIERS : 0;

		if (skipped)
			doc_paragraph(doc, "  ", "%s: %zu earlier, which --json lists",
				      metric->name, skipped)->show = SHOW_IN_TEXT;
		for (size_t i = 0; i < track->nr_outliers; i++) {
			const struct outlier *outlier = &track->outliers[i];

			table_row(t)->page_only = i < skipped;
			table_name(t, "metric", metric->name);
			add_level(t, "value", metric, metric->values[outlier->index]);
			table_figure(t, "change", outlier->change_pct, text_change);
			add_place(t, "at", h, outlier->index);
			table_words(t, "remark", "%s",
				    outlier->latest ?
					    "the next result will tell if it is a change" : "");
			table_say(t, "  ", "{metric}: {value} ({change}) at {at}[; {remark}]");
		}
	}
}

void history_print(FILE *out, const struct history *h, enum doc_format format)
{
	const struct series *series = h->series;
	struct doc *doc = doc_create("history", format);
	size_t nr[VERDICT_IMPROVEMENT + 1] = {};

	for (size_t i = 0; i < h->nr_changes; i++)
		nr[h->changes[i].verdict]++;
	doc_finding(doc, nr[VERDICT_REGRESSION] ? TONE_BAD :
			 nr[VERDICT_IMPROVEMENT] ? TONE_GOOD : TONE_PLAIN,
		    "%zu result%s, %zu metric%s: %zu change%s of %g%% or more", series->labels.nr,
		    text_plural(series->labels.nr), series->nr_metrics,
		    text_plural(series->nr_metrics), h->nr_changes, text_plural(h->nr_changes),
		    h->threshold_pct);
	doc_paragraph(doc, "", "%s", doc->finding)->show = SHOW_IN_TEXT;
	if (series->labels.nr)
		doc_paragraph(doc, "", "From %s to %s.", row_words(h, 0).s,
			      row_words(h, series->labels.nr - 1).s);
	doc_chart(doc, draw_changed, h);
	add_changes(doc, h);
	doc_chart(doc, draw_unchanged, h);
	add_drifts(doc, h);
	add_outliers(doc, h);
	doc_notes(doc, &h->notes);
	doc_print(out, doc);
}
