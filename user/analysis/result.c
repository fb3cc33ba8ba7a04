// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/result.h"
#include "math/api.h"
#include "util/api.h"

/* The runs that have the metric of that name, or with no @name a time. */
static struct runs runs_with(const struct recording *rec, const char *name, int *metric)
{
	*metric = name ? strlist_find(&rec->metric_names, name) : -1;
	return name ? runs_choose(rec, FOR_SCORES, run_has_metric, metric) :
		      runs_choose(rec, FOR_TIMES, run_is_timed, NULL);
}

/*
 * The geometric mean on the BASE side, moved by @change or else by the shift at
 * equal parameters. Without logarithms or a BASE, it is the plain mean of NEW.
 */
static struct estimate measure(const struct run_table *sides, const int *metric,
			       struct estimate change)
{
	size_t nr_base = sides->runs[BASE].nr;
	double *y = metric ? run_table_metric(sides, metric) : vector_create(sides->nr), mean;
	bool logs = nr_base && sides->runs[NEW].nr;

	for (size_t i = 0; i < sides->nr; i++) {
		y[i] = metric ? y[i] : run_table_run(sides, i)->time_s;
		logs = logs && y[i] > 0;
	}
	mean = summary_mean(y + nr_base, sides->nr - nr_base);
	for (size_t i = 0; logs && i < sides->nr; i++)
		y[i] = log(y[i]);
	if (logs && !isfinite(change.se))
		change = run_table_shift(sides, y);
	if (logs)
		change.value = exp(summary_mean(y, nr_base) + change.value);
	free(y);
	return logs ? change : estimate_point(mean);
}

static void put(struct series *series, size_t metric, const struct recording *first,
		const struct recording *rec, const char *name, struct estimate change)
{
	size_t row = series->labels.nr - 1;
	struct run_table sides;
	int index[NR_SIDES];
	struct estimate e;

	run_table_init(&sides, runs_with(first, name, &index[BASE]),
		       runs_with(rec, name, &index[NEW]));
	e = measure(&sides, name ? index : NULL, change);
	series->metrics[metric].values[row] = e.value;
	/* The first recording's half of the variance is the same in every row. */
	series->metrics[metric].errors[row] = rec == first ? NAN : e.se / sqrt(2);
	run_table_clear(&sides);
}

/* The change that compare would judge, which is far steadier than that of the raw times. */
static struct estimate time_change(const struct recording *first, const struct recording *rec,
				   const struct compare_options *options)
{
	struct comparison c;
	struct estimate change;
	bool by_cost;

	if (rec == first)
		return estimate_point(NAN);
	compare_judge(first, rec, options, &c);
	by_cost = c.split.modelled &&
		  (!c.same_inputs || !verdict_volume_changed(&c.split, c.threshold_pct));
	change = by_cost ? c.split.cost : c.split.total;
	comparison_clear(&c);
	/* The boots' luck shows in the series itself. */
	return change.own.se ? estimate_own(change) : change;
}

static size_t add_row(struct series *series, const struct recording *rec)
{
	const char *commit = rec->nr_boots ? facts_get(&rec->boots->facts, FACT_COMMIT) : NULL;
	char *label = commit ? xasprintf("%.12s %s", commit, rec->path) : xstrdup(rec->path);
	size_t row = series_add_row(series, label);

	free(label);
	return row;
}

static void add_time(struct series *series, const struct recording *first,
		     const struct recording *rec, const struct compare_options *options)
{
	static const struct metric seconds = { "s", BETTER_LOWER, METRIC_PLAIN };
	size_t time = series_add_metric(series, "time", &seconds);

	if (rec->target == first->target)
		put(series, time, first, rec, NULL, time_change(first, rec, options));
	if (isnan(series->metrics[time].values[series->labels.nr - 1]))
		strlist_addf(&series->notes,
			     "%s has no time that can be compared with the first file's.", rec->path);
}

void result_add(struct series *series, const struct recording *first, const struct recording *rec,
		const struct compare_options *options)
{
	bool timed = !first->metric_names.nr ||
		     phase_choose(first, first, FOR_TIMES, 1, run_is_timed, NULL) != NR_PHASES;
	size_t row = add_row(series, rec);

	if (timed)
		add_time(series, first, rec, options);
	for (size_t i = 0; i < rec->metric_names.nr; i++) {
		const char *name = rec->metric_names.items[i];
		struct metric traits = metric_traits(rec, i);
		double factor;
		size_t metric;

		if (traits.role == METRIC_WORK)
			continue;
		metric = series_add_measure(series,
					    timed && !strcmp(name, "time") ? "reported_time" : name,
					    &traits, &factor);
		put(series, metric, first, rec, name, estimate_point(NAN));
		series->metrics[metric].values[row] *= factor;
	}
}
