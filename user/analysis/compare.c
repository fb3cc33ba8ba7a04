// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/compare.h"
#include "analysis/runs/api.h"
#include "analysis/verdict/api.h"
#include "util/api.h"

/* Of the false alarms, for all the metrics besides the response. */
#define METRICS_SHARE (1.0 / 3)
/* Of the threshold: a smaller difference in steal time is noise, like any between two boots. */
#define MIN_STEAL_SHARE 0.25

static struct compared_side describe(const struct compared_runs *compared, enum side side)
{
	const struct runs *runs = compared->untimed ? &compared->all_model.runs[side] :
						      &compared->probed.table.runs[side];
	double probe_s = runs_mean(runs, run_probe_s);

	return (struct compared_side){
		.rec = runs->rec,
		.runs = runs->nr,
		.bare_runs = compared->bare.table.runs[side].nr,
		.boots = boots_count(runs),
		.time_s = runs_mean(runs, run_time_s),
		.overhead_pct = 100 * probe_s / (probe_s + runs_mean(runs, run_net_busy_s)),
		.measured_overhead_pct = estimate_percent(overhead_measure(runs->rec, runs->phase)),
		.steal_pct = 100 * runs_mean(runs, run_steal_share),
	};
}

static bool inputs_match(struct comparison *c, const struct run_table *sides,
			 const struct compare_options *options)
{
	const struct recording *base = c->sides[BASE].rec, *new = c->sides[NEW].rec;

	/* Runs of a set time have been scaled to the same work. */
	if (c->split.fixed_time && !(c->split.nr_runs && isnan(c->split.total.value)))
		return base->target == TARGET_WALL;
	if (isnan(c->split.total.value)) {
		strlist_addf(&c->notes,
			     "The two sides ran different values of %s, so their times cannot be compared directly.",
			     sides->disjoint ?: "the parameters");
		return false;
	}
	return options->same_inputs ||
	       (base->same_inputs && new->same_inputs &&
		strlist_same_set(&base->param_names, &new->param_names) &&
		!differences_have(&c->differences, "command"));
}

/* With unknown inputs the model is all that there is, and stays while it can tell anything. */
static void drop_flawed_model(struct comparison *c, struct tolerance tolerance)
{
	const char *flaw = split_model_flaw(&c->split);

	if (c->same_inputs ? !!flaw :
			     split_extrapolates(&c->split) &&
			     verdict_classify(c->split.cost, tolerance) == VERDICT_INCONCLUSIVE)
		split_drop_model(&c->split, flaw);
}

struct tolerance compare_tolerance(const struct comparison *c)
{
	size_t base = c->sides[BASE].boots, new = c->sides[NEW].boots;

	if (c->sequential)
		return (struct tolerance){ c->threshold_pct, 0.0075, c->same_boot ? 0.025 : 0.05 };
	if (c->same_boot)
		return (struct tolerance){ c->threshold_pct, 0.015, 0.025 };
	/* These rest on the prior, whose long tails are a margin in themselves. */
	if (base < 3 && new < 3)
		return (struct tolerance){ c->threshold_pct, 0.025, 0.05 };
	/* One boot against several is a step of a bisection, which is retried until it is clear. */
	return (struct tolerance){ c->threshold_pct, base == 1 || new == 1 ? 0.007 : 0.013, 0.05 };
}

/* Bonferroni's correction for @nr comparisons, of each test that can find a regression. */
static void share_false_alarms(struct comparison *c, struct tolerance *tolerance, double nr)
{
	tolerance->false_alarms /= nr;
	stalls_correct(&c->split.stalls, nr);
	stalls_correct(&c->split.slow_runs, nr);
	for (size_t i = 0; i < c->metrics.nr; i++)
		stalls_correct(&c->metrics.items[i].stalls, nr);
}

/* Returns the decision to give if no metric has one. */
static struct decision judge_metrics_alone(struct comparison *c, const struct compared_runs *runs,
					   const struct compare_options *options)
{
	struct tolerance tolerance = compare_tolerance(c);

	c->same_inputs = true;
	metric_changes_init(&c->metrics, runs, &c->notes);
	share_false_alarms(c, &tolerance, (double)options->others + 1);
	metric_changes_judge(&c->metrics, tolerance);
	return verdict_unable(c->metrics.nr ?
			      "The runs have no time, and it is not known which way any of their figures is better. Say so with --metric 'NAME[higher]' or 'NAME[lower]'." :
			      "The runs have no time, and the two sides have no figure in common.");
}

static struct decision judge(struct comparison *c, const struct compared_runs *runs,
			     const struct compare_options *options)
{
	const struct run_table *sides = &runs->probed.table;
	struct tolerance tolerance = compare_tolerance(c), for_metrics;

	if (c->sides[BASE].rec->target != c->sides[NEW].rec->target)
		return verdict_unable("One side timed a command, and the other the CPU use of intervals (--duration). Record NEW with --like BASE.");
	if (runs->untimed && run_table_fewest(&runs->all_model))
		return judge_metrics_alone(c, runs, options);
	if (!run_table_fewest(sides))
		return verdict_unable("A side has no model runs; add some with 'fncost record --append'.");
	split_measure(&c->split, runs, &c->notes);
	c->same_inputs = inputs_match(c, sides, options);
	metric_changes_init(&c->metrics, runs, &c->notes);
	share_false_alarms(c, &tolerance, (double)options->others + 1);
	for_metrics = tolerance;
	for_metrics.false_alarms *= c->metrics.nr_judged ? METRICS_SHARE : 0;
	tolerance.false_alarms -= for_metrics.false_alarms;
	metric_changes_judge(&c->metrics, for_metrics);
	drop_flawed_model(c, tolerance);
	c->no_score = fixed_time_check(runs, &c->metrics);
	return fixed_time_qualify(&c->no_score, verdict_rule(&c->split, tolerance, c->same_inputs));
}

static char *describe_failures(const struct recording *rec, const char *side)
{
	char *failures, *text;

	if (!rec->nr_failures)
		return NULL;
	failures = recording_describe_failures(rec);
	text = xasprintf("In %s, %s. Mend the workload, and record %s anew.", side, failures, side);
	free(failures);
	return text;
}

/* What keeps the runs from speaking for the whole of the work, for free(); or NULL. */
static char *find_misbehaviour(const struct comparison *c)
{
	const struct recording *base = c->sides[BASE].rec, *new = c->sides[NEW].rec;

	return describe_failures(new, "NEW") ?: describe_failures(base, "BASE") ?:
	       (c->same_inputs ? early_exits_describe(base, new) : NULL);
}

struct decision compare_qualify(const struct comparison *c, struct decision r)
{
	if (r.verdict == VERDICT_REGRESSION)
		return r;
	if (c->misbehaviour)
		return verdict_unable(c->misbehaviour);
	/* Whatever the other side shows of the noise, this one may have been cut short. */
	if (r.verdict != VERDICT_INCONCLUSIVE && (c->sides[BASE].runs < 2 || c->sides[NEW].runs < 2))
		return verdict_doubt(r, DOUBT_RUNS, "One run is too few to pass a kernel on.");
	return r;
}

/*
 * Steal time lengthens a run only where it is in the workload's way, and is a part of a CPU's
 * busy time only where it did not delay a wake-up. So it gives no correction, but a bound.
 */
static double find_steal_doubt(struct comparison *c)
{
	double base = c->sides[BASE].steal_pct, new = c->sides[NEW].steal_pct;
	double more = log1p(new / 100) - log1p(base / 100);

	if (!(100 * fabs(more) >= MIN_STEAL_SHARE * c->threshold_pct))
		return 0;
	strlist_addf(&c->notes,
		     "Steal time, in which the hypervisor ran something else, was %.1f%% of a run in BASE and %.1f%% in NEW.",
		     base, new);
	/* A CPU time has all of it taken out, and the clock's none. */
	return c->sides[BASE].rec->target == TARGET_CPU ? more : -more;
}

struct decision compare_doubt_steal(struct decision r, enum verdict otherwise)
{
	if (r.verdict == VERDICT_INCONCLUSIVE || r.verdict == otherwise)
		return r;
	return verdict_doubt(r, DOUBT_NONE,
			     "The difference in steal time could account for that. Record again while the host is quiet.");
}

static struct decision allow_for_steal(const struct comparison *c, struct decision r, bool tail)
{
	/* A moment of it can make a tail of any length. */
	bool hit = tail && c->steal_doubt * r.change.value < 0 && r.verdict != VERDICT_UNCHANGED;

	if (!c->steal_doubt)
		return r;
	return compare_doubt_steal(r, hit ? VERDICT_INCONCLUSIVE :
				   verdict_classify(estimate_move(r.change, c->steal_doubt),
						    r.tolerance));
}

/* A little more work, as a probe's, can change how tasks take turns. */
struct decision compare_doubt_probes(const struct comparison *c, struct decision r, double bad_pct)
{
	if (!c->same_inputs || !c->split.bare_differs || r.judged == JUDGED_NOTHING ||
	    (r.verdict == VERDICT_REGRESSION && estimate_percent(c->split.bare).value >= bad_pct))
		return r;
	return verdict_doubt(r, DOUBT_NONE,
			     "The runs with and without probes disagree, so the workload is erratic or the probes disturb it.");
}

static void decide(struct comparison *c)
{
	if (c->same_inputs && c->split.bare_differs)
		strlist_addf(&c->notes,
			     "The bare runs changed by %+.1f%% and those with probes by %+.1f%%, so the size of the change is less sure than its interval says.",
			     estimate_percent(c->split.bare).value,
			     estimate_percent(c->split.total).value);
	c->steal_doubt = find_steal_doubt(c);
	c->primary = allow_for_steal(c, compare_doubt_probes(c, c->primary, c->threshold_pct), false);
	for (struct metric_change *m = c->metrics.items; m < c->metrics.items + c->metrics.nr; m++) {
		if (!m->bare)
			m->decision = compare_doubt_probes(c, m->decision, c->threshold_pct);
		m->decision = allow_for_steal(c, m->decision, m->traits.role == METRIC_TAIL);
	}
	c->decision = compare_qualify(c, metric_changes_decide(&c->metrics, c->primary));
	c->primary = compare_qualify(c, c->primary);
	for (size_t i = 0; i < c->metrics.nr; i++)
		c->metrics.items[i].decision = compare_qualify(c, c->metrics.items[i].decision);
}

struct design compare_design(const struct comparison *c)
{
	return (struct design){
		.runs = { c->sides[BASE].runs, c->sides[NEW].runs },
		.boots = { c->sides[BASE].boots, c->sides[NEW].boots },
		.same_boot = c->same_boot,
	};
}

void compare_judge(const struct recording *base, const struct recording *new,
		   const struct compare_options *options, struct comparison *out)
{
	struct compared_runs runs;
	struct design design;

	*out = (struct comparison){
		.threshold_pct = options->threshold_pct,
		.same_boot = options->same_boot || boots_are_alike(base, new),
		.sequential = options->sequential,
	};
	split_init(&out->split);
	differences_find(&out->differences, base, new);
	compared_runs_init(&runs, base, new, out->same_boot, &out->notes);
	out->response = runs.response;
	out->sides[BASE] = describe(&runs, BASE);
	out->sides[NEW] = describe(&runs, NEW);
	out->primary = judge(out, &runs, options);
	out->misbehaviour = find_misbehaviour(out);
	decide(out);
	design = compare_design(out);
	out->to_add = sample_size_estimate(&out->decision, &design);
	sides_merge_notes(&out->notes, &base->notes, &new->notes);
	compared_runs_clear(&runs);
}

void compare_explain(struct comparison *c)
{
	const struct recording *base = c->sides[BASE].rec, *new = c->sides[NEW].rec;
	struct diagnose_options options = DIAGNOSE_DEFAULTS;
	enum verdict verdict = c->decision.verdict;

	options.same_boot = c->same_boot;
	blame_find(&c->blame, base, new,
		   (verdict == VERDICT_REGRESSION) - (verdict == VERDICT_IMPROVEMENT));
	sched_changes_find(&c->sched, base, new, c->threshold_pct, &c->notes);
	c->diagnosed = recording_has_events(base, false) && recording_has_events(new, false);
	if (c->diagnosed)
		diagnose_recordings(base, new, &options, &c->diagnosis);
}

void compare_recordings(const struct recording *base, const struct recording *new,
			const struct compare_options *options, struct comparison *out)
{
	compare_judge(base, new, options, out);
	compare_explain(out);
}

void comparison_clear(struct comparison *comparison)
{
	differences_clear(&comparison->differences);
	split_clear(&comparison->split);
	metric_changes_clear(&comparison->metrics);
	sched_changes_clear(&comparison->sched);
	blame_clear(&comparison->blame);
	diagnosis_clear(&comparison->diagnosis);
	strlist_clear(&comparison->notes);
	free(comparison->misbehaviour);
}
