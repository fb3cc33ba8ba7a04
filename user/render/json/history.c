// SPDX-License-Identifier: GPL-2.0
#include "render/api.h"

static json_t *change_json(const struct series *series, const struct change *c)
{
	json_t *object = json_pack("{s:o s:o s:o s:o s:o s:o s:o s:o s:o s:s?}",
		"metric", json_text(series->metrics[c->metric].name),
		"index", json_measured(c->index),
		"label", json_text(series->labels.items[c->index]),
		"previous_index", json_measured(c->previous),
		"previous_label", json_text(series->labels.items[c->previous]),
		"change_pct", json_measured(c->change_pct),
		"before", json_measured(c->before),
		"after", json_measured(c->after),
		"p", json_measured(c->p),
		"verdict", c->verdict == VERDICT_INCONCLUSIVE ? NULL : verdict_name(c->verdict));

	return json_join(object, c->comparison ? compare_explanation_json(c->comparison) :
						 json_pack("{s:[]}", "causes"));
}

static json_t *segment_json(const struct segment *segment)
{
	return json_pack("{s:o s:o s:o s:o}", "first", json_measured(segment->first),
			 "last", json_measured((double)segment->end - 1),
			 "level", json_measured(segment->level),
			 "drift_pct", json_measured(segment->drift_pct));
}

static json_t *outlier_json(const struct outlier *outlier)
{
	return json_pack("{s:o s:o s:b}", "index", json_measured(outlier->index),
			 "change_pct", json_measured(outlier->change_pct),
			 "latest", outlier->latest);
}

static json_t *metric_json(const struct history *h, size_t index)
{
	const struct series_metric *metric = &h->series->metrics[index];
	const struct track *track = &h->tracks[index];

	return json_join(json_metric(metric->name, &metric->traits), json_pack("{s:o s:o s:o}",
		"values", json_array_of(i, h->series->labels.nr, json_measured(metric->values[i])),
		"segments", json_array_of(i, track->nr_segments, segment_json(&track->segments[i])),
		"outliers",
		json_array_of(i, track->nr_outliers, outlier_json(&track->outliers[i]))));
}

void history_print_json(FILE *out, const struct history *h)
{
	json_print(out, json_pack("{s:o s:o s:o s:o s:o}",
		"changes", json_array_of(i, h->nr_changes, change_json(h->series, &h->changes[i])),
		"threshold_pct", json_measured(h->threshold_pct),
		"labels", json_texts(&h->series->labels),
		"metrics", json_array_of(m, h->series->nr_metrics, metric_json(h, m)),
		"notes", json_texts(&h->notes)));
}
