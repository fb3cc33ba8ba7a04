// SPDX-License-Identifier: GPL-2.0
#include "render/compare.h"
#include "render/history.h"
#include "render/json.h"

static json_t *change_json(const struct history *history, const struct change *change)
{
	const struct comparison *comparison = change->comparison;
	const struct series *series = history->series;
	json_t *object = json_object();

	json_put_text(object, "metric", series->metrics[change->metric].name);
	json_put_number(object, "index", (double)change->index);
	json_put_text(object, "label", series->labels.items[change->index]);
	json_put_number(object, "previous_index", (double)change->previous);
	json_put_text(object, "previous_label", series->labels.items[change->previous]);
	json_put_number(object, "change_pct", change->change_pct);
	json_put_number(object, "before", change->before);
	json_put_number(object, "after", change->after);
	json_put_number(object, "p", change->p);
	json_put_text(object, "verdict",
		      change->verdict == VERDICT_INCONCLUSIVE ? NULL : verdict_name(change->verdict));
	if (comparison)
		compare_put_explanation(object, comparison);
	else
		json_put(object, "causes", json_array());
	return object;
}

static json_t *segment_json(const struct segment *segment)
{
	json_t *object = json_object();

	json_put_number(object, "first", (double)segment->first);
	json_put_number(object, "last", (double)segment->end - 1);
	json_put_number(object, "level", segment->level);
	json_put_number(object, "drift_pct", segment->drift_pct);
	return object;
}

static json_t *outlier_json(const struct outlier *outlier)
{
	json_t *object = json_object();

	json_put_number(object, "index", (double)outlier->index);
	json_put_number(object, "change_pct", outlier->change_pct);
	json_put(object, "latest", json_boolean(outlier->latest));
	return object;
}

static json_t *metric_json(const struct history *history, size_t index)
{
	static const char *const directions[] = { NULL, "lower", "higher" };
	const struct series_metric *metric = &history->series->metrics[index];
	const struct track *track = &history->tracks[index];
	json_t *object = json_object(), *array;

	json_put_text(object, "name", metric->name);
	json_put_text(object, "unit", *metric->traits.unit ? metric->traits.unit : NULL);
	json_put_text(object, "better", directions[metric->traits.better]);
	array = json_put(object, "values", json_array());
	for (size_t i = 0; i < history->series->labels.nr; i++)
		json_array_append_new(array, json_measured(metric->values[i]));
	array = json_put(object, "segments", json_array());
	for (size_t i = 0; i < track->nr_segments; i++)
		json_array_append_new(array, segment_json(&track->segments[i]));
	array = json_put(object, "outliers", json_array());
	for (size_t i = 0; i < track->nr_outliers; i++)
		json_array_append_new(array, outlier_json(&track->outliers[i]));
	return object;
}

void history_print_json(FILE *out, const struct history *history)
{
	json_t *root = json_object(), *array = json_put(root, "changes", json_array());

	for (size_t i = 0; i < history->nr_changes; i++)
		json_array_append_new(array, change_json(history, &history->changes[i]));
	json_put_number(root, "threshold_pct", history->threshold_pct);
	json_put(root, "labels", json_texts(&history->series->labels));
	array = json_put(root, "metrics", json_array());
	for (size_t m = 0; m < history->series->nr_metrics; m++)
		json_array_append_new(array, metric_json(history, m));
	json_put(root, "notes", json_texts(&history->notes));
	json_print(out, root);
}
