// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/profile/rates.h"
#include "math/api.h"
#include "util/api.h"

/* The least sd of a figure's change between intervals, as a part of it. */
#define DRIFT 0.02
#define MIN_STEPS 3

enum figure { FIGURE_CALLS, FIGURE_SELF, FIGURE_TOTAL, NR_FIGURES };

static const enum rate figures[NR_FIGURES] = { RATE_CALLS, RATE_SELF_NS, RATE_TOTAL_NS };

/* Steps are log ratios of successive intervals. */
struct swing {
	double last;
	double steps;
	double sum_sq;
	double most_sq;
};

struct function_swings {
	struct swing figures[NR_FIGURES];
};

struct baseline_entry {
	struct profile_mean calls;	/* a second */
	struct profile_cost cost;
	double samples;
};

static const char *const names[NR_RATES + 1] = {
	[RATE_SELF_PCT] = "self", [RATE_TOTAL_PCT] = "total",
	[RATE_CALLS] = "calls", [RATE_CALLS_CHANGE] = "calls-change",
	[RATE_SELF_NS] = "self-per-call", [RATE_SELF_CHANGE] = "self-change",
	[RATE_TOTAL_NS] = "per-call", [RATE_TOTAL_CHANGE] = "change",
	[RATE_P50_NS] = "p50", [RATE_P99_NS] = "p99", [RATE_NAME] = "name",
};

const char *rate_name(enum rate key)
{
	return names[key];
}

int rate_parse(const char *name, enum rate *key, struct error *err)
{
	const struct strlist all = { (char **)names, ARRAY_SIZE(names) };
	int found = strlist_find(&all, name);
	char *known;

	if (found >= 0) {
		*key = found;
		return 0;
	}
	known = strlist_join(&all, ", ");
	error_format(err, "cannot sort by '%.80s'; --sort takes one of %s", name, known);
	free(known);
	return -EINVAL;
}

bool rate_needs_samples(enum rate key)
{
	return key != RATE_CALLS && key != RATE_CALLS_CHANGE && key != RATE_NAME;
}

static void describe_runs(struct rates *rates, const struct profile *profile)
{
	const struct recording *rec = profile->rec;
	double seconds = 0, cpu_s = 0, probe_s = 0, lost = 0;

	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		if (run->phase != profile->phase)
			continue;
		seconds += isnan(run->wall_s) && rec->target == TARGET_WALL ? run->time_s :
									      run->wall_s;
		cpu_s += run->cpu_s;
		probe_s += run->probe_s;
		for (int i = 0; i < NR_LOSSES; i++)
			lost += (double)run->totals.ledger.lost[i];
	}
	*rates = (struct rates){
		.nr_probed = profile->nr_probed,
		.sampled = profile->sampled,
		.seconds = seconds / (double)profile->nr_runs,
		.busy_pct = 100 * cpu_s / seconds,
		.probes_pct = 100 * probe_s / seconds,
		.lost = lost / (double)profile->nr_runs,
	};
}

/* One run says nothing of its spread, so take at least that of calls that come at random. */
static struct profile_mean call_rate(const struct profile_row *row, double seconds)
{
	return (struct profile_mean){
		row->calls.value / seconds,
		fmax(row->calls.error, Z_95 * sqrt(row->calls.value)) / seconds
	};
}

bool baseline_has_self(const struct recording *rec, const struct recording *from)
{
	return strlist_equal(&rec->recipe.filters, &from->recipe.filters);
}

void baseline_set(struct baseline *baseline, const struct recording *rec,
		  const struct recording *from)
{
	bool has_self = baseline_has_self(rec, from);
	struct profile profile;
	struct rates runs;

	baseline_clear(baseline);
	baseline->nr = rec->nr_functions;
	baseline->entries = xcalloc(baseline->nr, sizeof(*baseline->entries));
	profile_build_beside(&profile, from, NULL, true);
	describe_runs(&runs, &profile);
	for (size_t i = 0; i < profile.all.nr; i++) {
		const struct profile_row *row = &profile.all.rows[i];
		int function = recording_match_function(rec, from,
							(uint32_t)(row->function - from->functions));

		if (function < 0)
			continue;
		baseline->entries[function].calls = call_rate(row, runs.seconds);
		baseline->entries[function].samples = (double)row->samples;
		baseline->entries[function].cost.inclusive = row->costs[Q_CPU_NS].inclusive;
		if (has_self)
			baseline->entries[function].cost.self = row->costs[Q_CPU_NS].self;
	}
	profile_clear(&profile);
}

void baseline_clear(struct baseline *baseline)
{
	free(baseline->entries);
	*baseline = (struct baseline){};
}

void swings_add(struct swings *swings, const struct rates *rates, const struct recording *rec)
{
	if (swings->nr < rec->nr_functions) {
		swings->of = xreallocarray(swings->of, rec->nr_functions, sizeof(*swings->of));
		memset(swings->of + swings->nr, 0, (rec->nr_functions - swings->nr) * sizeof(*swings->of));
		swings->nr = rec->nr_functions;
	}
	for (const struct rate_row *row = rates->rows; row < rates->rows + rates->nr; row++) {
		for (size_t i = 0; i < NR_FIGURES; i++) {
			struct swing *swing = &swings->of[row->function - rec->functions].figures[i];
			double value = row->values[figures[i]], step;

			if (isnan(value))
				continue;
			value = fmax(value, 0) + 1;
			if (swing->last) {
				step = pow(log(value / swing->last), 2);
				swing->sum_sq += step;
				swing->most_sq = fmax(swing->most_sq, step);
				swing->steps++;
			}
			swing->last = value;
		}
	}
}

void swings_clear(struct swings *swings)
{
	free(swings->of);
	*swings = (struct swings){};
}

/*
 * The p-value of a step of @change, as a log ratio, or NAN. The largest step so far may be the
 * change itself, and is left out; of n normal steps it holds about 1 + 1.25 ln n variances.
 */
static double swing_p(const struct swing *swing, double change)
{
	double n = swing->steps, sd;

	if (n < MIN_STEPS)
		return NAN;
	sd = sqrt(fmax(0, swing->sum_sq - swing->most_sq) / (n - 1 - 1.25 * log(n)));
	/* Successive steps share an interval, and so are worth two thirds each. */
	return 2 * t_tail(fabs(change) / fmax(sd, DRIFT), (n - 1) * 2 / 3);
}

/* Set a figure, and the change after it. There is no change from nothing. */
static void set_figure(struct rate_row *row, enum figure figure, struct profile_mean now,
		       struct profile_mean base, double df, const struct function_swings *swings)
{
	enum rate key = figures[figure];
	double own, swing;

	row->values[key] = now.value;
	row->values[key + 1] = base.value > 0 ? 100 * (now.value / base.value - 1) : NAN;
	own = base.value > 0 ? mean_change_p(base, now, DRIFT * base.value, df) : NAN;
	swing = swing_p(&swings->figures[figure], log1p(fmax(now.value, 0)) - log1p(fmax(base.value, 0)));
	/* Samples show how times scatter, but one count does not show that calls come in bursts. */
	row->p[key + 1] = isnan(own) || (isnan(swing) && key == RATE_CALLS) ? NAN : fmax(own, swing);
}

static void fill_row(struct rate_row *row, const struct profile_row *from, double seconds,
		     const struct baseline_entry *base, const struct function_swings *swings)
{
	double df = fmin((double)from->samples, base->samples) - 1;

	row->function = from->function;
	row->calls = from->calls.value;
	row->samples = from->samples;
	row->values[RATE_SELF_PCT] = 100 * from->self_total_ns * 1e-9 / seconds;
	row->values[RATE_TOTAL_PCT] = 100 * from->total_ns * 1e-9 / seconds;
	set_figure(row, FIGURE_CALLS, call_rate(from, seconds), base->calls, INFINITY, swings);
	set_figure(row, FIGURE_SELF, from->costs[Q_CPU_NS].self, base->cost.self, df, swings);
	set_figure(row, FIGURE_TOTAL, from->costs[Q_CPU_NS].inclusive, base->cost.inclusive, df, swings);
	row->values[RATE_P50_NS] = from->latency_ns[PROFILE_P50];
	row->values[RATE_P99_NS] = from->latency_ns[PROFILE_P99];
}

static void mark_changes(struct rates *rates)
{
	size_t nr = rates->nr * NR_FIGURES;
	double *p = vector_create(nr), cutoff;

	for (size_t t = 0; t < nr; t++)
		p[t] = rates->rows[t / NR_FIGURES].p[figures[t % NR_FIGURES] + 1];
	cutoff = fdr_cutoff(p, nr, MEAN_CHANGE_FDR);
	for (size_t t = 0; t < nr; t++)
		rates->rows[t / NR_FIGURES].clear[figures[t % NR_FIGURES] + 1] = p[t] <= cutoff;
	free(p);
}

void rates_build(struct rates *rates, const struct recording *rec, const struct baseline *baseline,
		 const struct swings *swings)
{
	static const struct function_swings unseen;
	static const struct baseline_entry none;
	struct profile profile;

	profile_build(&profile, rec, false);
	describe_runs(rates, &profile);
	for (size_t i = 0; i < profile.all.nr; i++) {
		const struct profile_row *row = &profile.all.rows[i];
		size_t function = (size_t)(row->function - rec->functions);

		fill_row(array_push(rates->rows, rates->nr), row, rates->seconds,
			 function < baseline->nr ? &baseline->entries[function] : &none,
			 function < swings->nr ? &swings->of[function] : &unseen);
	}
	mark_changes(rates);
	profile_clear(&profile);
}

struct order {
	enum rate key;
	int sign;
};

static int compare_rows(const void *a, const void *b, void *data)
{
	const struct rate_row *x = a, *y = b;
	const struct order *order = data;
	double u, v;

	if (order->key == RATE_NAME)
		return order->sign * strcmp(x->function->name, y->function->name);
	u = x->values[order->key];
	v = y->values[order->key];
	return !!isnan(u) - !!isnan(v) ?:
	       y->clear[order->key] - x->clear[order->key] ?:
	       order->sign * ((u < v) - (u > v)) ?:
	       (x->calls < y->calls) - (x->calls > y->calls) ?:
	       strcmp(x->function->name, y->function->name);
}

void rates_sort(struct rates *rates, enum rate key, bool reverse)
{
	struct order order = { key, reverse ? -1 : 1 };

	if (rates->nr)
		qsort_r(rates->rows, rates->nr, sizeof(*rates->rows), compare_rows, &order);
}

void rates_clear(struct rates *rates)
{
	free(rates->rows);
	*rates = (struct rates){};
}
