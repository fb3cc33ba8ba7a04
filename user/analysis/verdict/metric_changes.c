// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/runs/boots.h"
#include "analysis/verdict/metric_changes.h"
#include "math/summary.h"
#include "util/alloc.h"

#define MIN_BARE_RUNS 2
/* A value that seems to move in larger steps is more likely a round number. */
#define MAX_STEP 0.25
/* How often, in all, noisy metrics may cast doubt on an unchanged system. */
#define FALSE_DOUBTS 0.05

static bool is_judged(const struct metric_change *score)
{
	return !score->modelled && score->traits.better != BETTER_UNKNOWN &&
	       score->traits.role != METRIC_WORK && score->traits.role != METRIC_INFO &&
	       !isnan(score->change.value);
}

/* Returns a value for each run, for free(). */
static double *gather(struct metric_change *score, const struct run_table *sides, const int metric[NR_SIDES])
{
	double *all = vector_create(sides->nr), *at = all;

	score->step = INFINITY;
	for (enum side side = BASE; side < NR_SIDES; side++) {
		double *values = runs_metric(&sides->runs[side], metric[side]);
		size_t nr = 0;

		for (size_t i = 0; i < sides->runs[side].nr; i++) {
			*at++ = values[i];
			if (!isnan(values[i]))
				values[nr++] = values[i];
		}
		score->runs[side] = nr;
		score->median[side] = summary_median(values, nr);
		score->step = fmin(score->step,
				   rounding_step(values, nr, !sides->runs[side].rec->param_names.nr));
		free(values);
	}
	return all;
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

static void measure(struct metric_change *score, const struct run_table *sides, const struct run_table *bare,
		    const int metric[NR_SIDES])
{
	double *y = gather(score, bare, metric);
	const struct run_table *from;

	score->bare = score->runs[BASE] >= MIN_BARE_RUNS && score->runs[NEW] >= MIN_BARE_RUNS;
	from = score->bare ? bare : sides;
	if (!score->bare) {
		free(y);
		y = gather(score, sides, metric);
	}
	take_logs(y, from->nr);
	score->change = boots_shift(from, y, run_table_shift_robust);
	vector_scale(y, score->traits.better == BETTER_HIGHER ? -1 : 1, from->nr);
	score->stalls = isnan(score->change.value) ? stalls_none() : stalls_find(from, y, NULL);
	free(y);
}

void metric_changes_init(struct metric_changes *card, const struct response *response,
		    const struct run_table *sides, const struct run_table *bare, struct strlist *notes)
{
	const struct recording *base = sides->runs[BASE].rec, *new = sides->runs[NEW].rec;

	*card = (struct metric_changes){};
	for (size_t k = 0; k < base->metric_names.nr; k++) {
		struct metric_change score = {
			.name = base->metric_names.items[k],
			.traits = metric_traits(base, k),
			.modelled = (int)k == response->metric[BASE],
			.coarse = response->coarse_score && (int)k == metric_main(base),
			.decision = verdict_unable(NULL),
		};
		int metric[] = { (int)k, strlist_find(&new->metric_names, score.name) };

		if (metric[NEW] >= 0)
			measure(&score, sides, bare, metric);
		if (!score.runs[BASE] || !score.runs[NEW]) {
			strlist_addf(notes, "A side has no values of %s, so it was not judged.",
				     score.name);
			continue;
		}
		if (score.traits.better == BETTER_UNKNOWN && score.traits.role < METRIC_WORK &&
		    score.change.p < 0.01)
			strlist_addf(notes,
				     "%s changed, but was not judged: name it %s[lower] or %s[higher] to say which is better.",
				     score.name, score.name, score.name);
		card->nr_judged += is_judged(&score);
		*array_push(card->items, card->nr) = score;
	}
}

static struct decision judge(const struct metric_change *score, struct tolerance tolerance, size_t nr_judged)
{
	struct estimate worse = score->change;
	struct stalls stalls = score->stalls;
	struct decision r;

	if (score->traits.better == BETTER_HIGHER) {
		worse.value = -score->change.value;
		worse.low = -score->change.high;
		worse.high = -score->change.low;
	}
	r = verdict_judge(JUDGED_METRIC, worse, tolerance, "the worst of the metrics decides");
	r.metric = score->name;
	if (r.verdict != VERDICT_UNCHANGED && score->step < MAX_STEP &&
	    fabs(worse.value) < -1.01 * log1p(-score->step))
		return verdict_doubt(r, DOUBT_NONE,
					"The change is one step in the last digit that the benchmark prints.");
	stalls.p *= (double)nr_judged;
	return verdict_heed_stalls(r, &stalls, JUDGED_METRIC);
}

void metric_changes_judge(struct metric_changes *card, struct tolerance tolerance)
{
	tolerance.false_alarms /= (double)card->nr_judged;
	for (struct metric_change *score = card->items; score < card->items + card->nr; score++)
		if (is_judged(score))
			score->decision = judge(score, tolerance, card->nr_judged);
}

/* Of a benchmark with no score, the figure that stands for one; or NULL. */
static const struct metric_change *find_lead(const struct metric_changes *card, bool tails_too)
{
	const struct metric_change *lead = NULL;

	for (const struct metric_change *score = card->items; score < card->items + card->nr; score++) {
		if (score->modelled || score->coarse)
			return NULL;
		if (!lead && is_judged(score) && (tails_too || score->traits.role != METRIC_TAIL))
			lead = score;
	}
	return lead;
}

/* Tails scatter too much ever to be shown unchanged, so only one that looks worse is a doubt. */
static bool is_suspect(const struct metric_changes *card, const struct decision *r)
{
	return r->doubt == DOUBT_STALLS ||
	       (r->change.p / 2 < FALSE_DOUBTS / (double)card->nr_judged &&
		estimate_percent(r->change).value >= r->tolerance.threshold_pct);
}

static int severity(const struct decision *r)
{
	static const int ranks[] = {
		[VERDICT_UNCHANGED] = 1, [VERDICT_IMPROVEMENT] = 2,
		[VERDICT_INCONCLUSIVE] = 3, [VERDICT_REGRESSION] = 4,
	};

	return r->judged == JUDGED_NOTHING ? 0 : ranks[r->verdict];
}

struct decision metric_changes_decide(const struct metric_changes *card, struct decision on_time)
{
	const struct metric_change *lead = find_lead(card, on_time.judged == JUDGED_NOTHING);
	struct decision worst = on_time;

	for (const struct metric_change *score = card->items; score < card->items + card->nr; score++) {
		const struct decision *r = &score->decision;

		if (r->judged == JUDGED_NOTHING ||
		    (score != lead && r->verdict != VERDICT_REGRESSION && !is_suspect(card, r)))
			continue;
		if (severity(r) > severity(&worst) ||
		    (r->verdict == VERDICT_REGRESSION && !score->coarse &&
		     r->change.value > worst.change.value))
			worst = *r;
	}
	return worst;
}

void metric_changes_clear(struct metric_changes *card)
{
	free(card->items);
	*card = (struct metric_changes){};
}
