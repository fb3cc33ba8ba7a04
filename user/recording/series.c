// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/series.h"
#include "recording/unit.h"
#include "util/api.h"

static void add_missing(struct series_metric *metric, size_t row)
{
	size_t nr_values = row, nr_errors = row;

	*array_push(metric->values, nr_values) = NAN;
	*array_push(metric->errors, nr_errors) = NAN;
}

size_t series_add_row(struct series *series, const char *label)
{
	for (size_t m = 0; m < series->nr_metrics; m++)
		add_missing(&series->metrics[m], series->labels.nr);
	return strlist_add(&series->labels, label);
}

size_t series_add_metric(struct series *series, const char *name, const struct metric *traits)
{
	struct series_metric *metric;

	for (size_t m = 0; m < series->nr_metrics; m++)
		if (!strcmp(series->metrics[m].name, name))
			return m;
	metric = array_push(series->metrics, series->nr_metrics);
	metric->name = xstrdup(name);
	metric->traits = *traits;
	for (size_t row = 0; row < series->labels.nr; row++)
		add_missing(metric, row);
	return series->nr_metrics - 1;
}

size_t series_add_measure(struct series *series, const char *name, const struct metric *traits,
			  double *factor)
{
	size_t index = series_add_metric(series, name, traits);
	struct metric known = series->metrics[index].traits;
	size_t before = series->nr_metrics;
	char *other;

	*factor = *known.unit && *traits->unit ? unit_factor(traits->unit, known.unit) : 1;
	if (!isnan(*factor))
		return index;
	*factor = 1;
	other = xasprintf("%s (%s)", name, traits->unit);
	index = series_add_metric(series, other, traits);
	if (index == before)
		strlist_addf(&series->notes, "%.80s in %s is followed by itself: it does not convert to %s.",
			     name, traits->unit, known.unit);
	free(other);
	return index;
}

static void metric_clear(struct series_metric *metric)
{
	free(metric->name);
	free(metric->values);
	free(metric->errors);
}

static int refuse_name(const struct series *series, const char *name, struct error *err)
{
	char *known;

	if (!series->nr_metrics)
		return error_set(err, -ENOENT, "there is no metric '%s', nor any other", name);
	error_format(err, "%s", series->metrics[0].name);
	for (size_t m = 1; m < series->nr_metrics; m++)
		error_format(err, "%s, %s", err->msg, series->metrics[m].name);
	known = utf8_escape(err->msg, true);
	error_format(err, "there is no metric '%s', only %s", name, known);
	free(known);
	return -ENOENT;
}

static int choose(struct series *series, const char *spelling, bool *chosen, struct error *err)
{
	struct metric traits;
	char *name = metric_parse(spelling, &traits);
	size_t m = 0;

	while (m < series->nr_metrics && strcasecmp(series->metrics[m].name, name) != 0)
		m++;
	chosen[m] = true;
	if (m < series->nr_metrics && traits.better && strcmp(name, spelling) != 0)
		series->metrics[m].traits.better = traits.better;
	free(name);
	return m < series->nr_metrics ? 0 : refuse_name(series, spelling, err);
}

int series_select(struct series *series, const struct strlist *spellings, struct error *err)
{
	bool *chosen = xcalloc(series->nr_metrics + 1, sizeof(*chosen));
	size_t kept = 0;
	int ret = 0;

	for (size_t i = 0; !ret && i < spellings->nr; i++)
		ret = choose(series, spellings->items[i], chosen, err);
	for (size_t m = 0; m < series->nr_metrics; m++) {
		if (chosen[m] || !spellings->nr)
			series->metrics[kept++] = series->metrics[m];
		else
			metric_clear(&series->metrics[m]);
	}
	series->nr_metrics = kept;
	free(chosen);
	return ret;
}

void series_clear(struct series *series)
{
	for (size_t m = 0; m < series->nr_metrics; m++)
		metric_clear(&series->metrics[m]);
	free(series->metrics);
	strlist_clear(&series->labels);
	strlist_clear(&series->notes);
	*series = (struct series){};
}
