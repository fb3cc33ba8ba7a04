// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/verdict/decision.h"

#define VOLUME_P 0.01
/* Of the false alarms, for the total where it is only a check on the cost. */
#define TOTAL_SHARE (1.0 / 3)
/* Up to this p-value, stalls leave a doubt. */
#define SUSPECT_STALL_P 0.15
/* However few they are, so do stalls that add this many thresholds to the mean. */
#define HEAVY_STALLS 2

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		"inconclusive", "unchanged", "regression", "improvement",
	};

	return names[verdict];
}

int verdict_severity(enum verdict verdict)
{
	static const int ranks[] = {
		[VERDICT_UNCHANGED] = 1, [VERDICT_IMPROVEMENT] = 2,
		[VERDICT_INCONCLUSIVE] = 3, [VERDICT_REGRESSION] = 4,
	};

	return ranks[verdict];
}

const char *judged_name(enum judged judged)
{
	static const char *const names[] = { NULL, "cost", "total", "metric" };

	return names[judged];
}

struct decision verdict_unable(const char *why)
{
	return (struct decision){ .change = estimate_point(NAN), .caveat = why };
}

enum verdict verdict_classify(struct estimate log_ratio, struct tolerance tolerance)
{
	struct estimate strict = estimate_with_tail(log_ratio, tolerance.false_alarms);
	struct estimate within = estimate_percent(estimate_with_tail(log_ratio,
								     tolerance.false_passes));
	struct estimate e = estimate_percent(log_ratio);

	if (strict.low > 0 && e.value >= tolerance.threshold_pct)
		return VERDICT_REGRESSION;
	if (strict.high < 0 && e.value <= -tolerance.threshold_pct)
		return VERDICT_IMPROVEMENT;
	if (within.low > -tolerance.threshold_pct && within.high < tolerance.threshold_pct)
		return VERDICT_UNCHANGED;
	return VERDICT_INCONCLUSIVE;
}

struct decision verdict_doubt(struct decision r, enum doubt kind, const char *why)
{
	r.verdict = VERDICT_INCONCLUSIVE;
	r.doubt = kind;
	r.caveat = why;
	return r;
}

struct decision verdict_judge(enum judged judged, struct estimate change,
			      struct tolerance tolerance, const char *basis)
{
	struct decision r = {
		.verdict = verdict_classify(change, tolerance), .judged = judged, .change = change,
		.basis = basis, .tolerance = tolerance,
	};

	if (isnan(change.low))
		return verdict_doubt(r, DOUBT_RUNS, "There are too few runs for an interval.");
	if (r.verdict != VERDICT_INCONCLUSIVE)
		return r;
	if (change.low * change.high > 0 &&
	    fabs(estimate_percent(change).value) >= tolerance.threshold_pct)
		return verdict_doubt(r, DOUBT_CHANGE,
				     "The interval clears 0 too narrowly to rule out a false alarm.");
	return verdict_doubt(r, DOUBT_CHANGE,
			     "The interval allows both a change beyond the threshold and one within it.");
}

bool verdict_volume_changed(const struct split *s, double threshold_pct)
{
	/* Counts that repeat from run to run show a change that the others' noise hides. */
	return (s->volume.p < VOLUME_P && 100 * fabs(s->volume.value) >= threshold_pct / 4) ||
	       100 * fabs(s->counts.steady_volume) >= threshold_pct / 2;
}

/* Whether a clear change in the cost is one in the time of a run too. */
static bool carries_over(const struct split *s, enum verdict on_cost, double threshold_pct)
{
	struct estimate total = estimate_percent(s->overall);
	bool changed = verdict_volume_changed(s, threshold_pct);

	if (on_cost == VERDICT_IMPROVEMENT)
		return !changed && total.value <= -threshold_pct / 2 && total.high < threshold_pct;
	if (on_cost != VERDICT_REGRESSION || (changed && s->volume.value < 0))
		return false;
	/* Where the counts that repeat show the same work, the total scatters with the scheduling. */
	return total.value >= threshold_pct / 2 ||
	       (s->counts.steady_work && total.high >= threshold_pct && s->volume.high > 0);
}

/*
 * The verdict is about the total. The cost can bring a change out of the total's noise, but
 * never vouch that there is none: a patch that makes more calls leaves the cost as it was.
 */
static struct decision rule_same_inputs(const struct split *s, struct tolerance tolerance)
{
	struct decision cost = verdict_judge(JUDGED_COST, s->cost, tolerance,
					     "the volume of calls shows no clear change");
	struct decision total = verdict_judge(JUDGED_TOTAL, s->overall, tolerance, s->no_model);
	bool changed = verdict_volume_changed(s, tolerance.threshold_pct);

	if (!s->modelled)
		return total;
	if (s->bare_differs) {
		total.basis = "the probes may have disturbed the cost";
		return total;
	}
	if (s->overall.own.se <= s->cost.own.se && s->overall.own.se && !changed) {
		total.basis = "the model is no more exact than the times";
		return total;
	}
	if (changed) {
		total.basis = "the volume of calls changed";
		cost.basis = "it rose, and more calls only add to that";
		if (total.verdict != VERDICT_INCONCLUSIVE)
			return total;
	} else {
		tolerance.false_alarms *= TOTAL_SHARE;
		total = verdict_judge(JUDGED_TOTAL, s->overall, tolerance,
				      "the cost alone would miss more calls");
	}
	if (carries_over(s, cost.verdict, tolerance.threshold_pct))
		return cost;
	if (total.verdict != VERDICT_INCONCLUSIVE)
		return total;
	if (cost.verdict == VERDICT_UNCHANGED &&
	    verdict_classify(s->volume, tolerance) != VERDICT_UNCHANGED)
		total.caveat = "The cost is unchanged, but the work varies too much from run to run to tell whether NEW makes more calls.";
	/* A cost that looks worse is settled far sooner than the total. */
	if (cost.verdict == VERDICT_INCONCLUSIVE && !changed &&
	    estimate_percent(s->cost).value >= tolerance.threshold_pct)
		return cost;
	return total;
}

static struct decision rule_unknown_inputs(const struct split *s, struct tolerance tolerance)
{
	struct decision r;

	if (!s->nr_functions)
		return verdict_unable("The two sides counted no function in common, and may not have done the same work. Record NEW with --like BASE, or compare the times with --same-inputs.");
	if (!s->modelled)
		return verdict_unable("NEW's mix of calls is unlike any in BASE, so the model cannot tell what they should take. If both did the same work, compare the times with --same-inputs.");
	r = verdict_judge(JUDGED_COST, s->cost, tolerance,
			  s->quality == QUALITY_NOTHING ?
			  "the inputs are not known to be the same; but the counts explain nothing of BASE's times, so it is little more than the times" :
			  "the inputs are not known to be the same (see --same-inputs)");
	if (s->quality != QUALITY_EXPLAINS && s->constant_share > 0.5 && s->work.p < VOLUME_P &&
	    fabs(estimate_percent(s->work).value) >= tolerance.threshold_pct)
		return verdict_doubt(r, DOUBT_NONE,
				     "The amount of work changed, and BASE does not show how time follows it.");
	return r;
}

const struct stalls *verdict_stalls(const struct split *s, enum judged judged)
{
	return judged == JUDGED_COST ? &s->stalls : &s->slow_runs;
}

struct decision verdict_with_stalls(struct decision r, const struct stalls *stalls, enum judged on)
{
	double threshold_pct = r.tolerance.threshold_pct;
	double mean_pct = estimate_percent(stalls->mean).value;
	bool many = stalls->nr[NEW] >= MIN_STALLS && stalls->p <= SUSPECT_STALL_P;
	/* A tail spikes now and then by its nature, but a run's time does not. */
	bool heavy = on != JUDGED_METRIC && stalls->nr[NEW] > stalls->nr[BASE] &&
		     mean_pct >= estimate_percent(r.change).value + HEAVY_STALLS * threshold_pct;
	struct decision mean;

	if (r.verdict == VERDICT_REGRESSION || !(mean_pct >= threshold_pct && (many || heavy)))
		return r;
	mean = verdict_judge(on, stalls->mean, r.tolerance,
			     "some of NEW's runs stalled; the figure is the mean over all runs");
	mean.metric = r.metric;
	mean.by_stalls = true;
	mean.stalls = *stalls;
	if (stalls->p < STALL_P && stalls->mean.low > 0) {
		mean.verdict = VERDICT_REGRESSION;
		mean.doubt = DOUBT_NONE;
		mean.caveat = NULL;
		return mean;
	}
	r.stalls = *stalls;
	return verdict_doubt(r, DOUBT_STALLS, "Some of NEW's runs stalled, which may be chance.");
}

struct decision verdict_rule(const struct split *s, struct tolerance limits, bool same_inputs)
{
	struct decision r;

	if (s->fixed_time && isnan(s->work.value))
		return verdict_unable("The runs last a set time, and no function that both sides counted shows how much work they did. Record both with -f and a function that the workload calls.");
	r = same_inputs ? rule_same_inputs(s, limits) : rule_unknown_inputs(s, limits);
	if (same_inputs && r.verdict == VERDICT_UNCHANGED && !s->fixed_time && !s->fixed_work &&
	    s->work.p < VOLUME_P && estimate_percent(s->work).value <= -limits.threshold_pct)
		return verdict_doubt(r, DOUBT_NONE,
				     "The time is the same, but fewer calls were made in it. If the command runs for a set time, that is a regression; a --metric for its score, or a BASE recorded without -f, would tell.");
	/* Stalls that leave the runs no slower on the whole have been paid for. */
	if (same_inputs && estimate_percent(s->slow_runs.mean).value < limits.threshold_pct / 2)
		return r;
	r = verdict_with_stalls(r, &s->stalls, JUDGED_COST);
	return same_inputs ? verdict_with_stalls(r, &s->slow_runs, JUDGED_TOTAL) : r;
}
