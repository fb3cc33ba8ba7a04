// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/verdict.h"

#define VOLUME_P 0.01
#define STALL_P 0.025
#define MIN_STALLS 3

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		"inconclusive", "unchanged", "regression", "improvement",
	};

	return names[verdict];
}

const char *judged_name(enum judged judged)
{
	static const char *const names[] = { NULL, "cost", "total" };

	return names[judged];
}

struct ruling verdict_unable(const char *why)
{
	return (struct ruling){ .change = estimate_point(NAN), .caveat = why };
}

static enum verdict classify(struct estimate log_ratio, double threshold_pct)
{
	struct estimate e = estimate_percent(log_ratio);

	if (e.low > 0 && e.value >= threshold_pct)
		return VERDICT_REGRESSION;
	if (e.high < 0 && e.value <= -threshold_pct)
		return VERDICT_IMPROVEMENT;
	if (e.low > -threshold_pct && e.high < threshold_pct)
		return VERDICT_UNCHANGED;
	return VERDICT_INCONCLUSIVE;
}

static struct ruling judge(enum judged judged, struct estimate change, double threshold_pct,
			   const char *basis)
{
	struct ruling r = { classify(change, threshold_pct), judged, change, basis, NULL };

	if (isnan(change.low))
		r.caveat = "There are too few runs for an interval; record more.";
	else if (r.verdict == VERDICT_INCONCLUSIVE)
		r.caveat = "The interval allows both a change beyond the threshold and one within it; more runs or boots would narrow it.";
	return r;
}

static struct ruling overruled(struct ruling r, const char *why)
{
	r.verdict = VERDICT_INCONCLUSIVE;
	r.caveat = why;
	return r;
}

static bool total_agrees(const struct split *s, enum verdict on_cost, double threshold_pct)
{
	double total_pct = estimate_percent(s->overall).value;

	if (on_cost == VERDICT_REGRESSION)
		return total_pct >= threshold_pct / 2;
	if (on_cost == VERDICT_IMPROVEMENT)
		return total_pct <= -threshold_pct / 2;
	if (100 * fabs(s->counts.steady_volume) >= threshold_pct)
		return false;
	/*
	 * Where the counts that repeat show that the work was the same, the total
	 * scatters with the scheduling, and only a significant one is an objection.
	 */
	return fabs(total_pct) < threshold_pct ||
	       (s->counts.steady_work && s->overall.p >= VOLUME_P);
}

static struct ruling rule_same_inputs(const struct split *s, double threshold_pct)
{
	struct ruling r;

	if (!s->nr_functions)
		return judge(JUDGED_TOTAL, s->overall, threshold_pct,
			     "the two sides counted no function in common, so there are only the times");
	if (s->quality == QUALITY_UNKNOWN)
		return judge(JUDGED_TOTAL, s->overall, threshold_pct,
			     "BASE has too few runs to test a model, so there are only the times");
	if (s->quality == QUALITY_NOTHING)
		return judge(JUDGED_TOTAL, s->overall, threshold_pct,
			     "the counts explain nothing of BASE's times, so there are only the times");
	if (s->volume.p < VOLUME_P)
		return judge(JUDGED_TOTAL, s->overall, threshold_pct, "the volume of calls changed");
	r = judge(JUDGED_COST, s->cost, threshold_pct, "the volume of calls shows no clear change");
	if (r.verdict != VERDICT_INCONCLUSIVE && !total_agrees(s, r.verdict, threshold_pct))
		return overruled(r, "The total does not bear the cost out, so the volume may have changed too; more runs would tell.");
	return r;
}

static struct ruling rule_unknown_inputs(const struct split *s, double threshold_pct)
{
	struct ruling r;

	if (!s->nr_functions)
		return verdict_unable("The two sides counted no function in common, and may not have done the same work. Record NEW with --like BASE, or compare the times with --same-inputs.");
	r = judge(JUDGED_COST, s->cost, threshold_pct,
		  s->quality == QUALITY_NOTHING ?
		  "the inputs are not known to be the same; but the counts explain nothing of BASE's times, so it is little more than the times" :
		  "the inputs are not known to be the same (see --same-inputs)");
	if (s->quality != QUALITY_EXPLAINS && s->constant_share > 0.5 && s->work.p < VOLUME_P &&
	    fabs(estimate_percent(s->work).value) >= threshold_pct)
		return overruled(r, "The amount of work changed, and BASE does not show how time follows it.");
	return r;
}

/* Ranks are deaf to a delay that hits a minority of the runs, however long it is. */
static struct ruling heed_stalls(struct ruling r, const struct split *s, double threshold_pct,
				 bool same_inputs)
{
	const struct stalls *stalls = &s->stalls;

	if (r.verdict == VERDICT_REGRESSION || r.judged != JUDGED_COST ||
	    stalls->nr[NEW] < MIN_STALLS || stalls->p > 0.2 ||
	    estimate_percent(stalls->cost).value < threshold_pct)
		return r;
	if (stalls->p < STALL_P && stalls->cost.low > 0 &&
	    (!same_inputs || total_agrees(s, VERDICT_REGRESSION, threshold_pct)))
		return judge(JUDGED_COST, stalls->cost, threshold_pct,
			     "some of NEW's runs stalled; the figure is the mean over all runs");
	return overruled(r, "Some of NEW's runs stalled, which may be chance; more runs would tell.");
}

struct ruling verdict_rule(const struct split *s, double threshold_pct, bool same_inputs)
{
	struct ruling r;

	if (s->fixed_time && isnan(s->work.value))
		return verdict_unable("The runs last a set time, and no function that both sides counted shows how much work they did. Record both with -f and a function that the workload calls.");
	r = same_inputs ? rule_same_inputs(s, threshold_pct) :
			  rule_unknown_inputs(s, threshold_pct);
	if (same_inputs && r.verdict == VERDICT_UNCHANGED && !s->fixed_time && !s->fixed_work &&
	    s->work.p < VOLUME_P && estimate_percent(s->work).value <= -threshold_pct)
		return overruled(r, "The time is the same, but fewer calls were made in it. If the command runs for a set time, that is a regression; a BASE recorded without -f would tell.");
	return heed_stalls(r, s, threshold_pct, same_inputs);
}
