// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/history.h"
#include "math/api.h"
#include "util/api.h"

/* How often, for all metrics together, noise may pass for a change; and for a drift. */
#define ALPHA 0.01

/* The values of one metric that are neither missing nor spikes. */
struct points {
	size_t *rows;
	double *values;
	double *x;		/* their logarithms, if all values are above zero */
	size_t nr;
	bool logs;
	bool *spikes;		/* by row */
	size_t nr_spikes;
	double known_sd;
};

static double percent(double before, double after)
{
	return before != 0 ? 100 * (after - before) / fabs(before) : NAN;
}

static void drop_spikes(struct points *p)
{
	bool *spike = xcalloc(p->nr, sizeof(*spike));
	size_t kept = 0;

	changepoint_mark_spikes(p->x, p->nr, spike);
	for (size_t i = 0; i < p->nr; i++) {
		if (spike[i]) {
			p->spikes[p->rows[i]] = true;
			p->nr_spikes++;
			continue;
		}
		p->rows[kept] = p->rows[i];
		p->values[kept] = p->values[i];
		p->x[kept++] = p->x[i];
	}
	p->nr = kept;
	free(spike);
}

static struct points points_create(const struct series_metric *metric, size_t nr_rows)
{
	struct points p = {
		.rows = xcalloc(nr_rows, sizeof(*p.rows)),
		.values = vector_create(nr_rows),
		.x = vector_create(nr_rows),
		.logs = true,
		.spikes = xcalloc(nr_rows, sizeof(*p.spikes)),
	};
	size_t nr_errors = 0;

	for (size_t row = 0; row < nr_rows; row++)
		if (metric->errors[row] > 0)
			p.x[nr_errors++] = metric->errors[row];
	p.known_sd = summary_median(p.x, nr_errors);
	for (size_t row = 0; row < nr_rows; row++) {
		if (!isfinite(metric->values[row]))
			continue;
		p.rows[p.nr] = row;
		p.values[p.nr++] = metric->values[row];
		p.logs = p.logs && metric->values[row] > 0;
	}
	for (size_t i = 0; i < p.nr; i++)
		p.x[i] = p.logs ? log(p.values[i]) : p.values[i];
	/* In a cluster of spikes, the outer ones shield the inner. */
	drop_spikes(&p);
	if (p.nr_spikes)
		drop_spikes(&p);
	return p;
}

static void points_destroy(struct points *p)
{
	free(p->rows);
	free(p->values);
	free(p->x);
	free(p->spikes);
}

static struct segment describe(const struct history *history, const struct points *p, size_t from,
			       size_t to)
{
	struct estimate drift = changepoint_drift(p->x + from, to - from);
	struct segment segment = {
		.first = from ? p->rows[from] : 0,
		.end = to < p->nr ? p->rows[to] : history->series->labels.nr,
		.level = summary_median(p->values + from, to - from),
	};
	double start = segment.level - drift.value / 2;

	segment.drift_pct = p->logs ? 100 * expm1(drift.value) : percent(start, start + drift.value);
	if (!(drift.p * history->nr_tested < ALPHA && fabs(segment.drift_pct) >= history->threshold_pct))
		segment.drift_pct = NAN;
	return segment;
}

static enum verdict judge(const struct series_metric *metric, double before, double after)
{
	if (metric->traits.better == BETTER_UNKNOWN)
		return VERDICT_INCONCLUSIVE;
	return (after > before) == (metric->traits.better == BETTER_LOWER) ? VERDICT_REGRESSION :
									     VERDICT_IMPROVEMENT;
}

static void list_outliers(const struct history *history, size_t metric, const struct points *p)
{
	struct track *track = &history->tracks[metric];
	const struct segment *segment = track->segments;

	for (size_t row = 0; row < history->series->labels.nr; row++) {
		double pct;

		if (!p->spikes[row])
			continue;
		while (row >= segment->end)
			segment++;
		pct = percent(segment->level, history->series->metrics[metric].values[row]);
		if (!(fabs(pct) < history->threshold_pct))
			*array_push(track->outliers, track->nr_outliers) =
				(struct outlier){ row, pct, row > p->rows[p->nr - 1] };
	}
}

static void follow(struct history *history, size_t index, const struct points *p)
{
	const struct series_metric *metric = &history->series->metrics[index];
	struct changepoint_options options = {
		ALPHA / history->nr_tested, history->threshold_pct / 100, p->logs,
		p->logs ? p->known_sd : NAN,
	};
	struct track *track = &history->tracks[index];
	size_t nr;
	struct changepoint *found = changepoint_find(p->x, p->nr, &options, &nr);

	track->nr_segments = nr + 1;
	track->segments = xcalloc(nr + 1, sizeof(*track->segments));
	for (size_t i = 0; i <= nr; i++)
		track->segments[i] = describe(history, p, i ? found[i - 1].at : 0,
					      i < nr ? found[i].at : p->nr);
	for (size_t i = 0; i < nr; i++) {
		double before = track->segments[i].level, after = track->segments[i + 1].level;

		*array_push(history->changes, history->nr_changes) = (struct change){
			.metric = index,
			.index = p->rows[found[i].at],
			.previous = p->rows[found[i].at - 1],
			.before = before,
			.after = after,
			.change_pct = percent(before, after),
			.p = found[i].p * history->nr_tested,
			.verdict = judge(metric, before, after),
		};
	}
	if (nr && !metric->traits.better)
		strlist_addf(&history->notes,
			     "It is not known whether more %s is better; say so with --metric 'NAME[higher]' or 'NAME[lower]'.",
			     metric->name);
	list_outliers(history, index, p);
	free(found);
}

static int by_index(const void *a, const void *b)
{
	const struct change *x = a, *y = b;

	if (x->index != y->index)
		return x->index < y->index ? -1 : 1;
	return (x->metric > y->metric) - (x->metric < y->metric);
}

/* A metric with too few values, or all of them equal, can raise no alarm. */
static bool is_tested(const struct series_metric *metric, size_t nr_rows)
{
	double low = NAN, high = NAN;
	size_t nr = 0;

	for (size_t row = 0; row < nr_rows; row++) {
		nr += !!isfinite(metric->values[row]);
		low = fmin(low, metric->values[row]);
		high = fmax(high, metric->values[row]);
	}
	return nr >= CHANGEPOINT_MIN_VALUES && low < high;
}

void history_find(struct history *history, const struct series *series, double threshold_pct)
{
	*history = (struct history){
		.series = series,
		.threshold_pct = threshold_pct,
		.tracks = xcalloc(series->nr_metrics, sizeof(*history->tracks)),
	};
	strlist_extend(&history->notes, &series->notes);
	for (size_t m = 0; m < series->nr_metrics; m++)
		history->nr_tested += is_tested(&series->metrics[m], series->labels.nr);
	history->nr_tested = fmax(history->nr_tested, 1);
	for (size_t m = 0; m < series->nr_metrics; m++) {
		struct points p = points_create(&series->metrics[m], series->labels.nr);

		if (p.nr + p.nr_spikes < CHANGEPOINT_MIN_VALUES)
			strlist_addf(&history->notes,
				     "%s has too few results to show a change: it takes %d. 'fncost compare' judges two recordings.",
				     series->metrics[m].name, CHANGEPOINT_MIN_VALUES);
		if (p.nr)
			follow(history, m, &p);
		points_destroy(&p);
	}
	if (history->nr_changes)
		qsort(history->changes, history->nr_changes, sizeof(*history->changes), by_index);
}

void history_clear(struct history *history)
{
	for (size_t m = 0; history->tracks && m < history->series->nr_metrics; m++) {
		free(history->tracks[m].segments);
		free(history->tracks[m].outliers);
	}
	free(history->tracks);
	free(history->changes);
	strlist_clear(&history->notes);
	*history = (struct history){};
}
