// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "render/compare.h"
#include "render/doc/text.h"
#include "render/history.h"

#define MAX_OUTLIERS 10

struct history_words history_level(const struct series_metric *metric, double value)
{
	const char *unit = metric->traits.unit;
	struct history_words words;

	if (!strcmp(unit, "s"))
		snprintf(words.s, sizeof(words.s), "%s", text_duration(1e9 * value).s);
	else if (fabs(value) >= 1000 && fabs(value) < 1e9)
		snprintf(words.s, sizeof(words.s), "%s%s%s", text_count(round(value)).s,
			 *unit ? " " : "", unit);
	else
		snprintf(words.s, sizeof(words.s), "%.4g%s%s", value, *unit ? " " : "", unit);
	return words;
}

struct history_words history_row(const struct history *history, size_t row)
{
	const char *label = history->series->labels.items[row];
	struct history_words words;
	size_t length = (size_t)snprintf(words.s, sizeof(words.s), "row %zu", row);

	if (*label && strcmp(words.s + strlen("row "), label) != 0)
		snprintf(words.s + length, sizeof(words.s) - length, " (%.*s)", HISTORY_MAX_LABEL,
			 label);
	return words;
}

static void print_change(FILE *out, const struct history *history, const struct change *change)
{
	const struct series_metric *metric = &history->series->metrics[change->metric];
	bool judged = change->verdict != VERDICT_INCONCLUSIVE;

	text_wrap(out, "  ", "%s: %s -> %s%s%s%s%s", metric->name,
		  history_level(metric, change->before).s, history_level(metric, change->after).s,
		  isnan(change->change_pct) ? "" : ", ",
		  isnan(change->change_pct) ? "" : text_change(change->change_pct).s,
		  judged ? ", " : "", judged ? verdict_name(change->verdict) : "");
}

static void print_changes(FILE *out, const struct history *history)
{
	const struct change *first = history->changes;

	for (size_t i = 0; i < history->nr_changes; i++) {
		const struct change *change = &first[i];
		bool last = i + 1 == history->nr_changes || change[1].index != change->index ||
			    change[1].previous != change->previous;

		if (!i || change[-1].index != change->index || change[-1].previous != change->previous) {
			fputc('\n', out);
			text_wrap(out, "", "Change at %s, after %s:",
				  history_row(history, change->index).s,
				  history_row(history, change->previous).s);
		}
		print_change(out, history, change);
		if (last && change->comparison)
			compare_print_explanation(out, change->comparison);
	}
}

static void start_list(FILE *out, const char *title, bool *started)
{
	if (!*started)
		fprintf(out, "\n%s:\n", title);
	*started = true;
}

static void print_drifts(FILE *out, const struct history *history)
{
	bool started = false;

	for (size_t m = 0; m < history->series->nr_metrics; m++) {
		for (size_t i = 0; i < history->tracks[m].nr_segments; i++) {
			const struct segment *segment = &history->tracks[m].segments[i];

			if (isnan(segment->drift_pct))
				continue;
			start_list(out, "Drift, with no one step", &started);
			text_wrap(out, "  ", "%s: %s from %s to %s", history->series->metrics[m].name,
				  text_change(segment->drift_pct).s,
				  history_row(history, segment->first).s,
				  history_row(history, segment->end - 1).s);
		}
	}
}

static void print_outliers(FILE *out, const struct history *history)
{
	bool started = false;

	for (size_t m = 0; m < history->series->nr_metrics; m++) {
		const struct series_metric *metric = &history->series->metrics[m];
		const struct track *track = &history->tracks[m];
		size_t skipped = track->nr_outliers > MAX_OUTLIERS ? track->nr_outliers - MAX_OUTLIERS : 0;

		if (track->nr_outliers)
			start_list(out, "Outliers", &started);
		if (skipped)
			text_wrap(out, "  ", "%s: %zu earlier, which --json lists", metric->name, skipped);
		for (size_t i = skipped; i < track->nr_outliers; i++) {
			const struct outlier *outlier = &track->outliers[i];

			text_wrap(out, "  ", "%s: %s (%s) at %s%s", metric->name,
				  history_level(metric, metric->values[outlier->index]).s,
				  text_change(outlier->change_pct).s,
				  history_row(history, outlier->index).s,
				  outlier->latest ? "; the next result will tell if it is a change" : "");
		}
	}
}

void history_print_text(FILE *out, const struct history *history)
{
	const struct series *series = history->series;

	text_wrap(out, "", "%zu result%s, %zu metric%s: %zu change%s of %g%% or more",
		  series->labels.nr, text_plural(series->labels.nr), series->nr_metrics,
		  text_plural(series->nr_metrics), history->nr_changes,
		  text_plural(history->nr_changes), history->threshold_pct);
	print_changes(out, history);
	print_drifts(out, history);
	print_outliers(out, history);
	if (history->notes.nr)
		fputs("\nNotes:\n", out);
	for (size_t i = 0; i < history->notes.nr; i++)
		text_wrap(out, "  - ", "%s", history->notes.items[i]);
}
