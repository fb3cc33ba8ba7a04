// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <string.h>

#include "analysis/check.h"
#include "math/api.h"

#define FIRST_LOOK 6UL
/* Fewer runs could all miss a stall that hits one in five. */
#define MIN_GOOD_RUNS 12
/* How sure it has to be that the runs to come would leave the verdict as it is. */
#define CURTAILMENT 0.995
/* From the second boot they also move the scatter of the boots, and with it the interval. */
#define LATER_BOOT_MARGIN 3
/* A check is one boot, and has to learn from BASE how boots differ. */
#define BASE_BOOTS 3

int check_init(struct check *check, const struct recording *base, const struct recording *bad,
	       const struct compare_options *options, struct error *err)
{
	const struct split *split = &check->to_bad.split;
	struct decision *gap = &check->to_bad.decision;
	struct estimate e;

	*check = (struct check){ .base = base, .options = *options };
	if (!recording_count_runs(base, PHASE_MODEL))
		return error_set(err, -EINVAL,
				 "%s has no model runs; finish it with 'fncost record --append'",
				 base->path);
	if (base->nr_failures)
		return error_set(err, -EINVAL, "the workload failed in %s (%s); record that anew",
				 base->path, base->failures[0].reason);
	if (!bad)
		return 0;
	compare_judge(base, bad, options, &check->to_bad);
	/* Steps are placed far more exactly by the cost, even if that is below the threshold. */
	if (gap->judged == JUDGED_TOTAL && !gap->by_stalls && !split->bare_differs &&
	    split->cost.low > 0 && split->cost.se < split->overall.se &&
	    !verdict_volume_changed(split, options->threshold_pct))
		*gap = verdict_judge(JUDGED_COST, split->cost, gap->tolerance, NULL);
	e = estimate_percent(gap->change);
	if (e.low > 0)
		return 0;
	if (isnan(e.low))
		return error_set(err, -EINVAL, "%s cannot be compared with %s: %s", bad->path,
				 base->path, gap->caveat);
	return error_set(err, -EINVAL,
			 "%s is not clearly worse than %s: %+.1f%% (%+.1f%% to %+.1f%%); see 'fncost compare'",
			 bad->path, base->path, e.value, e.low, e.high);
}

void check_clear(struct check *check)
{
	comparison_clear(&check->to_bad);
}

/* The metric of @c that @like judged, or NULL. */
static const struct metric_change *same_metric(const struct comparison *c, const struct decision *like)
{
	for (size_t i = 0; like->judged == JUDGED_METRIC && i < c->metrics.nr; i++)
		if (!strcmp(c->metrics.items[i].name, like->metric))
			return &c->metrics.items[i];
	return NULL;
}

/* The figure of @c that corresponds to the one that @like judged. */
static struct estimate same_figure(const struct comparison *c, const struct decision *like)
{
	const struct metric_change *score = same_metric(c, like);
	enum judged judged = like->judged == JUDGED_COST && c->split.modelled ? JUDGED_COST :
										JUDGED_TOTAL;

	if (score)
		return like->by_stalls ? score->stalls.mean : score->decision.change;
	if (like->judged == JUDGED_METRIC)
		return estimate_point(NAN);
	if (like->by_stalls)
		return verdict_stalls(&c->split, judged)->mean;
	return judged == JUDGED_COST ? c->split.cost : c->split.overall;
}

/* Where the bad end has more boots than NEW, it knows better how boots differ. */
static struct estimate borrow_boots(struct estimate e, const struct comparison *c,
				    const struct comparison *to_bad)
{
	double base = (double)c->sides[BASE].boots, new = (double)c->sides[NEW].boots;
	double bad = (double)to_bad->sides[NEW].boots;
	struct error_part luck = to_bad->decision.change.added;

	if (bad <= new || c->same_boot || to_bad->same_boot)
		return e;
	luck.se *= sqrt((base / new + 1) / (base / bad + 1));
	return estimate_of_parts(e.value, e.own, luck);
}

/* The nearer end, if the other one is ruled out. */
static enum verdict nearer_end(struct estimate e, double gap)
{
	if (e.value > gap / 2)
		return e.low > 0 ? VERDICT_REGRESSION : VERDICT_INCONCLUSIVE;
	return e.high < gap ? VERDICT_UNCHANGED : VERDICT_INCONCLUSIVE;
}

/* What the bare runs have to rise by, to be nearer the bad end than the good one. */
static double half_way_pct(const struct comparison *to_bad)
{
	double bare = to_bad->split.bare_differs ? to_bad->split.bare.value : NAN;

	return 100 * expm1(fmin(to_bad->decision.change.value, bare) / 2);
}

/* Returns the decision that more runs would have to settle. */
static struct decision judge_between_ends(const struct check *check, struct comparison *c)
{
	const struct decision *gap = &check->to_bad.decision;
	const struct metric_change *score = same_metric(c, gap);
	struct decision r = {
		.judged = gap->judged, .metric = gap->metric, .by_stalls = gap->by_stalls,
		.change = borrow_boots(same_figure(c, gap), c, &check->to_bad),
		.basis = "that is what tells BAD from BASE",
		.tolerance = { 0, 0.025, 0.025 },
	};

	c->checked.bad = check->to_bad.sides[NEW].rec;
	c->checked.gap = gap->change;
	r.verdict = nearer_end(r.change, gap->change.value);
	if (isnan(r.change.value))
		r = verdict_unable("NEW lacks the figure that tells BAD from BASE.");
	else if (r.verdict == VERDICT_INCONCLUSIVE)
		r = verdict_doubt(r, DOUBT_CHANGE, "Neither end can be ruled out.");
	if (!score || !score->bare)
		r = compare_doubt_probes(c, r, half_way_pct(&check->to_bad));
	r = compare_doubt_steal(r, nearer_end(estimate_move(r.change, c->steal_doubt),
					      gap->change.value));
	r = compare_qualify(c, r);
	c->decision = r;
	/* The interval has to clear the farther end. */
	r.change.value = fmax(r.change.value, gap->change.value - r.change.value);
	return r;
}

void check_judge(const struct check *check, const struct recording *new, struct comparison *out)
{
	struct design design;
	struct decision open;

	compare_judge(check->base, new, &check->options, out);
	open = check->to_bad.sides[NEW].rec ? judge_between_ends(check, out) : out->decision;
	design = compare_design(out);
	design.base_boots = BASE_BOOTS;
	out->to_add = sample_size_estimate(&open, &design);
}

/* Whether @r holds wherever the runs to come, a share @left of all, may take its figure. */
static bool is_firm(const struct comparison *c, const struct decision *r, double left)
{
	double df = (double)(r->judged == JUDGED_METRIC ? c->sides[NEW].bare_runs ?: 2 :
							  c->sides[NEW].runs) - 1;
	double margin = t_quantile(CURTAILMENT, fmax(1, df)) * r->change.own.se * sqrt(left);

	if (isnan(margin))
		return false;
	if (c->sides[NEW].boots > 1)
		margin *= LATER_BOOT_MARGIN;
	for (int sign = -1; sign <= 1; sign += 2) {
		struct estimate e = estimate_move(r->change, sign * margin);

		if (r->verdict != (c->checked.bad ? nearer_end(e, c->checked.gap.value) :
						    verdict_classify(e, r->tolerance)))
			return false;
	}
	return true;
}

/* Whether what was not judged could still turn out worse. */
static bool hides_nothing(const struct comparison *c, double left)
{
	const struct split *s = &c->split;

	for (size_t i = 0; i < c->metrics.nr; i++) {
		const struct decision *r = &c->metrics.items[i].decision;

		if (r->judged != JUDGED_NOTHING &&
		    (r->verdict == VERDICT_INCONCLUSIVE || !is_firm(c, r, left)))
			return false;
	}
	return !s->stalls.nr[NEW] && !s->slow_runs.nr[NEW];
}

/* After 6, 9, 12, 18, 24, 36, ... runs: seldom, as the analysis disturbs the caches. */
static bool time_to_look(size_t runs)
{
	while (runs >= 2 * FIRST_LOOK && runs % 2 == 0)
		runs /= 2;
	return runs == FIRST_LOOK || 2 * runs == 3 * FIRST_LOOK;
}

bool check_is_clear(const struct check *check, const struct recording *new, size_t runs,
		    size_t most_runs, size_t round)
{
	double to_come = (double)(most_runs - runs), left;
	struct comparison c;
	bool clear;

	if (!time_to_look(runs) || runs >= most_runs)
		return false;
	check_judge(check, new, &c);
	left = to_come / (to_come + (double)c.sides[NEW].runs);
	clear = c.decision.verdict != VERDICT_INCONCLUSIVE && is_firm(&c, &c.decision, left);
	if (c.checked.bad && !c.decision.by_stalls)
		clear = clear && runs >= round;
	else if (c.decision.verdict != VERDICT_REGRESSION)
		clear = clear && runs >= MIN_GOOD_RUNS && runs >= round && hides_nothing(&c, left);
	comparison_clear(&c);
	return clear;
}
