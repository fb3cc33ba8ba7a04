// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/verdict/response.h"
#include "math/api.h"

/* A score that moves in larger steps could show a change that is only its rounding. */
#define MAX_STEP 0.005
#define MAX_DECIMALS 9

static const struct response by_clock = { .metric = { -1, -1 }, .unit_work = 1, .scale = 1 };

double rounding_step(const double *values, size_t n, bool dithers)
{
	double *known = vector_create(n), step, share;
	size_t nr = vector_known(known, values, n);
	int decimals = 0;

	for (size_t i = 0; i < nr; i++)
		while (decimals < MAX_DECIMALS &&
		       fabs(remainder(known[i] * pow(10, decimals), 1)) > 1e-6)
			decimals++;
	step = pow(10, -decimals);
	share = dithers && summary_sd(known, nr) >= step / 2 ? 0 :
		step / fmax(step, summary_median(known, nr));
	free(known);
	return share;
}

static double work_of(const struct response *y, const struct run_table *t, size_t i)
{
	if (!y->reports_work)
		return 1;
	return run_work(run_table_rec(t, i), run_table_run(t, i)) / y->unit_work;
}

/* The seconds that a run took for its work, probes included; NAN if it cannot be measured. */
static double time_of(const struct response *y, const struct run_table *t, size_t i)
{
	const struct run *run = run_table_run(t, i);
	double work = work_of(y, t, i), score = run_metric(run, y->metric[run_table_side(t, i)]);

	if (!(work > 0 && isfinite(work)) || (y->name && !(score > 0)))
		return NAN;
	if (!y->name)
		return run->time_s;
	return y->scale * (y->traits.better == BETTER_HIGHER ? work / score : score);
}

static size_t count_unmeasured(const struct response *y, const struct run_table *t, enum side side)
{
	size_t nr = 0;

	for (size_t i = 0; i < t->nr; i++)
		nr += run_table_side(t, i) == side && isnan(time_of(y, t, i));
	return nr;
}

static bool serves(const struct response *y, const struct run_table *t, enum side side)
{
	return 2 * count_unmeasured(y, t, side) < t->runs[side].nr;
}

static void calibrate(struct response *y, const struct run_table *t)
{
	size_t nr = t->runs[BASE].nr;
	double *v = vector_create(nr);

	for (size_t i = 0; i < nr; i++)
		v[i] = isnan(time_of(y, t, i)) ? NAN : work_of(y, t, i);
	y->unit_work = summary_median(v, nr);
	for (size_t i = 0; i < nr; i++)
		v[i] = run_table_run(t, i)->time_s / time_of(y, t, i);
	y->scale = summary_median(v, nr);
	free(v);
}

/* Even rounding that averages out is noise, which the clock does not have. */
static bool too_coarse(const struct response *y, const struct run_table *t)
{
	double *values = run_table_metric(t, y->metric), step;

	for (size_t i = 0; i < t->nr; i++)
		values[i] = values[i] > 0 ? values[i] : NAN;
	step = rounding_step(values, t->runs[BASE].nr, false);
	free(values);
	return step > MAX_STEP;
}

/* The score, if most runs of both sides have it; or else the clock. */
static struct response try_score(const struct run_table *t, struct strlist *notes)
{
	const struct recording *base = t->runs[BASE].rec;
	struct response y = by_clock, fallback = by_clock;

	y.metric[BASE] = metric_main(base);
	if (y.metric[BASE] < 0)
		return fallback;
	y.name = base->metric_names.items[y.metric[BASE]];
	y.metric[NEW] = strlist_find(&t->runs[NEW].rec->metric_names, y.name);
	y.traits = metric_traits(base, (size_t)y.metric[BASE]);
	y.reports_work = y.traits.role == METRIC_RATE;
	if (y.traits.better == BETTER_UNKNOWN)
		return fallback;
	if (!serves(&y, t, BASE) || !serves(&y, t, NEW)) {
		strlist_addf(notes, "Most runs of %s lack the score, %s, so their times were judged.",
			     serves(&y, t, BASE) ? "NEW" : "BASE", y.name);
		return fallback;
	}
	if (y.reports_work || !too_coarse(&y, t))
		return y;
	strlist_addf(notes,
		     "The score, %s, has too few digits to be modelled, so the runs' times were. Longer runs would give it more.",
		     y.name);
	fallback.coarse_score = true;
	return fallback;
}

static struct response choose_response(const struct run_table *t, struct strlist *notes)
{
	struct response y = try_score(t, notes);
	size_t left_out;

	if (!y.name) {
		y.reports_work = true;
		y.reports_work = serves(&y, t, BASE) && serves(&y, t, NEW);
	}
	calibrate(&y, t);
	left_out = count_unmeasured(&y, t, BASE) + count_unmeasured(&y, t, NEW);
	if (left_out)
		strlist_addf(notes, "Runs that reported no %s, or 0, were left out: %zu.",
			     y.name ?: "amount of work", left_out);
	return y;
}

static double probe_price_ns(const struct run *run)
{
	return isnan(run->probe_s) ? NAN : run->probe_ns;
}

/* One price for a probe serves both sides, or two calibrations' noise would read as a change. */
static void timed_runs_init(struct timed_runs *timed, const struct response *y,
			    const struct run_table *all)
{
	const struct run_table *t = &timed->table;
	double price;

	timed->time_s = vector_create(all->nr);
	for (size_t i = 0; i < all->nr; i++)
		timed->time_s[i] = time_of(y, all, i);
	run_table_init_known(&timed->table, all, timed->time_s);
	timed->log_work = y->reports_work ? vector_create(t->nr) : work_log_amounts(t);
	price = runs_mean(&t->runs[BASE], probe_price_ns) /
		runs_mean(&t->runs[NEW], probe_price_ns);
	for (size_t i = 0; i < t->nr; i++) {
		struct run run = *run_table_run(t, i);

		if (!isfinite(price))
			run.probe_s = NAN;
		else if (run_table_side(t, i) == NEW)
			run.probe_s *= price;
		timed->time_s[i] = run_net_time_s(&run) / run.time_s * time_of(y, t, i);
		if (y->reports_work)
			timed->log_work[i] = log(work_of(y, t, i));
	}
}

static void timed_runs_clear(struct timed_runs *timed)
{
	run_table_clear(&timed->table);
	free(timed->time_s);
	free(timed->log_work);
}

static void scale_to_equal_work(struct timed_runs *timed)
{
	for (size_t i = 0; timed->log_work && i < timed->table.nr; i++)
		timed->time_s[i] *= exp(-timed->log_work[i]);
}

/* The busy functions of a tight loop are all too dear for the model runs. */
static void try_survey(struct compared_runs *runs, const struct run_table *survey,
		       struct strlist *notes)
{
	struct timed_runs timed;

	timed_runs_init(&timed, &runs->response, survey);
	if (!timed.log_work) {
		timed_runs_clear(&timed);
		return;
	}
	strlist_add(notes,
		    "The model runs counted no busy function, so the survey runs were judged, whose probes make them less exact.");
	timed_runs_clear(&runs->probed);
	runs->probed = timed;
}

void compared_runs_init(struct compared_runs *runs, const struct recording *base,
			const struct recording *new, bool same_boot, struct strlist *notes)
{
	enum phase phase = phase_choose(base, new, FOR_TIMES, 1, run_is_timed, NULL);
	const struct response *y = &runs->response;
	struct run_table survey, *all = phase == PHASE_SURVEY ? &survey : &runs->all_model;
	run_test *test;

	runs->untimed = phase == NR_PHASES && base->metric_names.nr && new->metric_names.nr;
	test = runs->untimed ? NULL : run_is_timed;
	run_table_init(&runs->all_model, runs_where(base, PHASE_MODEL, test, NULL),
		       runs_where(new, PHASE_MODEL, test, NULL));
	run_table_init_phase(&runs->all_bare, base, new, PHASE_BARE);
	run_table_init_phase(&survey, base, new, PHASE_SURVEY);
	runs->all_model.same_boot = same_boot;
	runs->all_bare.same_boot = same_boot;
	survey.same_boot = same_boot;

	runs->response = phase == NR_PHASES ? by_clock : choose_response(all, notes);
	if (phase == PHASE_SURVEY)
		strlist_add(notes,
			    "A side has no model runs, so the survey runs were judged. Their probes distort the workload; finish the recording with 'fncost record --append'.");
	timed_runs_init(&runs->probed, y, all);
	timed_runs_init(&runs->bare, y, &runs->all_bare);
	if (y->reports_work)
		runs->bound = BOUND_TIME;
	else
		runs->bound = y->name ? BOUND_WORK : work_bound(&runs->probed.table);
	if (runs->bound == BOUND_TIME) {
		if (!runs->probed.log_work)
			try_survey(runs, &survey, notes);
		scale_to_equal_work(&runs->probed);
		scale_to_equal_work(&runs->bare);
	}
	run_table_clear(&survey);
}

void compared_runs_clear(struct compared_runs *runs)
{
	timed_runs_clear(&runs->probed);
	timed_runs_clear(&runs->bare);
	run_table_clear(&runs->all_model);
	run_table_clear(&runs->all_bare);
}
