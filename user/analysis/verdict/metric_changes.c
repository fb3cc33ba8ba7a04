// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/api.h"
#include "analysis/verdict/metric_changes.h"
#include "math/api.h"
#include "util/api.h"

/* A value that seems to move in larger steps is more likely a round number. */
#define MAX_STEP 0.25
/* How often, in all, noisy metrics may cast doubt on an unchanged system. */
#define FALSE_DOUBTS 0.05

static bool is_judged(const struct metric_change *m)
{
	return !m->modelled && m->traits.better != BETTER_UNKNOWN &&
	       m->traits.role != METRIC_WORK && m->traits.role != METRIC_INFO &&
	       !isnan(m->change.value);
}

/* Returns a value for each run, for free(). */
static double *gather(struct metric_change *m, const struct run_table *sides,
		      const int metric[NR_SIDES])
{
	double *y = run_table_metric(sides, metric), *known = vector_create(sides->nr);

	m->step = INFINITY;
	for (enum side side = BASE; side < NR_SIDES; side++) {
		const struct runs *runs = &sides->runs[side];
		const double *own = side == NEW ? y + sides->runs[BASE].nr : y;
		size_t nr = vector_known(known, own, runs->nr);

		m->runs[side] = nr;
		m->median[side] = summary_median(known, nr);
		m->step = fmin(m->step, rounding_step(known, nr, !runs->rec->param_names.nr));
	}
	free(known);
	return y;
}

/* A latency of 0 is one that was too small to print. Negative values have no ratio. */
static void take_logs(double *y, size_t n)
{
	double least = INFINITY;
	bool negative = false;

	for (size_t i = 0; i < n; i++) {
		negative = negative || y[i] < 0;
		if (y[i] > 0)
			least = fmin(least, y[i]);
	}
	for (size_t i = 0; i < n; i++)
		y[i] = negative ? NAN : log(y[i] == 0 ? fmin(least, 1) / 2 : y[i]);
}

static void measure(struct metric_change *m, const struct compared_runs *runs,
		    const int metric[NR_SIDES])
{
	const struct run_table *from = &runs->all_bare;
	double *y = gather(m, from, metric);

	m->bare = m->runs[BASE] >= MIN_BARE_RUNS && m->runs[NEW] >= MIN_BARE_RUNS;
	if (!m->bare) {
		free(y);
		from = &runs->all_model;
		y = gather(m, from, metric);
	}
	take_logs(y, from->nr);
	m->change = boots_shift(from, y, run_table_shift_robust);
	vector_scale(y, m->traits.better == BETTER_HIGHER ? -1 : 1, from->nr);
	m->stalls = isnan(m->change.value) ? stalls_none() : stalls_find(from, y, NULL);
	free(y);
}

void metric_changes_init(struct metric_changes *all, const struct compared_runs *runs,
			 struct strlist *notes)
{
	const struct recording *base = runs->all_model.runs[BASE].rec;
	const struct recording *new = runs->all_model.runs[NEW].rec;
	const struct response *response = &runs->response;

	*all = (struct metric_changes){ .alone = runs->untimed };
	for (size_t k = 0; k < base->metric_names.nr; k++) {
		struct metric_change m = {
			.name = base->metric_names.items[k],
			.traits = metric_traits(base, k),
			.modelled = (int)k == response->metric[BASE],
			.coarse = response->coarse_score && (int)k == metric_main(base),
			.decision = verdict_unable(NULL),
		};
		int metric[] = { (int)k, strlist_find(&new->metric_names, m.name) };

		if (metric[NEW] >= 0)
			measure(&m, runs, metric);
		if (!m.runs[BASE] || !m.runs[NEW]) {
			strlist_addf(notes, "A side has no values of %s, so it was not judged.",
				     m.name);
			continue;
		}
		if (m.traits.better == BETTER_UNKNOWN && m.traits.role < METRIC_WORK &&
		    m.change.p < 0.01)
			strlist_addf(notes,
				     "%s changed, but was not judged: name it %s[lower] or %s[higher] to say which is better.",
				     m.name, m.name, m.name);
		all->nr_judged += is_judged(&m);
		*array_push(all->items, all->nr) = m;
	}
}

static struct decision judge(const struct metric_change *m, struct tolerance tolerance,
			     size_t nr_judged)
{
	struct estimate worse = m->change;
	struct stalls stalls = m->stalls;
	struct decision r;

	if (m->traits.better == BETTER_HIGHER) {
		worse.value = -m->change.value;
		worse.low = -m->change.high;
		worse.high = -m->change.low;
	}
	r = verdict_judge(JUDGED_METRIC, worse, tolerance, "the worst of the metrics decides");
	r.metric = m->name;
	if (r.verdict != VERDICT_UNCHANGED && m->step < MAX_STEP &&
	    fabs(worse.value) < -1.01 * log1p(-m->step))
		return verdict_doubt(r, DOUBT_NONE,
				     "The change is one step in the last digit that the benchmark prints.");
	stalls_correct(&stalls, (double)nr_judged);
	return verdict_with_stalls(r, &stalls, JUDGED_METRIC);
}

void metric_changes_judge(struct metric_changes *all, struct tolerance tolerance)
{
	tolerance.false_alarms /= (double)all->nr_judged;
	for (struct metric_change *m = all->items; m < all->items + all->nr; m++)
		if (is_judged(m))
			m->decision = judge(m, tolerance, all->nr_judged);
}

/* Of a benchmark with no score, the figure that stands for one; or NULL. */
static const struct metric_change *find_lead(const struct metric_changes *all, bool tails_too)
{
	const struct metric_change *lead = NULL;

	for (const struct metric_change *m = all->items; m < all->items + all->nr; m++) {
		if (m->modelled || m->coarse)
			return NULL;
		if (!lead && is_judged(m) && (tails_too || m->traits.role != METRIC_TAIL))
			lead = m;
	}
	return lead;
}

/* With no time to judge, every score has to be conclusive; or with none, all but the tails. */
static bool must_be_conclusive(const struct metric_changes *all, const struct metric_change *m,
			       const struct metric_change *lead)
{
	if (!all->alone)
		return m == lead;
	for (size_t i = 0; i < all->nr; i++)
		if (metric_is_main(&all->items[i].traits) && is_judged(&all->items[i]))
			return metric_is_main(&m->traits);
	return m->traits.role != METRIC_TAIL || (m == lead && !find_lead(all, false));
}

/* Tails scatter too much ever to be shown unchanged, so only one that looks worse is a doubt. */
static bool is_suspect(const struct metric_changes *all, const struct decision *r)
{
	return r->doubt == DOUBT_STALLS ||
	       (r->change.p / 2 < FALSE_DOUBTS / (double)all->nr_judged &&
		estimate_percent(r->change).value >= r->tolerance.threshold_pct);
}

static int severity(const struct decision *r)
{
	return r->judged == JUDGED_NOTHING ? 0 : verdict_severity(r->verdict);
}

struct decision metric_changes_decide(const struct metric_changes *all, struct decision primary)
{
	const struct metric_change *lead = find_lead(all, primary.judged == JUDGED_NOTHING);
	struct decision worst = primary;

	for (const struct metric_change *m = all->items; m < all->items + all->nr; m++) {
		const struct decision *r = &m->decision;

		if (r->judged == JUDGED_NOTHING ||
		    (r->verdict != VERDICT_REGRESSION && !is_suspect(all, r) &&
		     !must_be_conclusive(all, m, lead)))
			continue;
		if (severity(r) > severity(&worst) ||
		    (r->verdict == VERDICT_REGRESSION && !m->coarse &&
		     r->change.value > worst.change.value))
			worst = *r;
	}
	return worst;
}

void metric_changes_clear(struct metric_changes *all)
{
	free(all->items);
	*all = (struct metric_changes){};
}
