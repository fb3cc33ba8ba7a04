// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/verdict/response.h"
#include "math/summary.h"

/* A score that moves in larger steps could show a change that is only its rounding. */
#define MAX_STEP 0.005
#define MAX_DECIMALS 9

static double metric_of(const struct run *run, int metric)
{
	return run->metrics && isfinite(run->metrics[metric]) ? run->metrics[metric] : NAN;
}

double *runs_metric(const struct runs *runs, int metric)
{
	double *values = vector_create(runs->nr);

	for (size_t i = 0; i < runs->nr; i++)
		values[i] = metric_of(runs->items[i], metric);
	return values;
}

double rounding_step(const double *values, size_t n, bool dithers)
{
	double *known = vector_create(n), step, share;
	int decimals = 0;
	size_t nr = 0;

	for (size_t i = 0; i < n; i++)
		if (!isnan(values[i]))
			known[nr++] = values[i];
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

static double work_of(const struct response *y, const struct recording *rec, const struct run *run)
{
	return y->reports_work ? run_work(rec, run) / y->unit_work : 1;
}

/* Not a positive number if the run cannot be measured. */
static double time_of(const struct response *y, const struct recording *rec, enum side side,
		      const struct run *run)
{
	double work = work_of(y, rec, run), score;

	if (!(work > 0 && isfinite(work)))
		return NAN;
	if (!y->name)
		return run->time_s;
	score = metric_of(run, y->metric[side]);
	if (!(score > 0))
		return NAN;
	return y->scale * (y->traits.better == BETTER_HIGHER ? work / score : score);
}

static struct runs pick(const struct response *y, const struct recording *rec, enum side side,
			enum phase phase)
{
	struct runs runs = runs_of_phase(rec, phase);
	size_t nr = 0;

	for (size_t i = 0; i < runs.nr; i++)
		if (time_of(y, rec, side, runs.items[i]) > 0)
			runs.items[nr++] = runs.items[i];
	runs.nr = nr;
	return runs;
}

void response_pick_runs(const struct response *response, struct run_table *sides,
			 const struct recording *base, const struct recording *new,
			 enum phase phase)
{
	run_table_init(sides, pick(response, base, BASE, phase), pick(response, new, NEW, phase));
}

static enum phase main_phase(const struct recording *rec)
{
	return recording_count_runs(rec, PHASE_MODEL) ? PHASE_MODEL : PHASE_SURVEY;
}

static size_t count_unmeasured(const struct response *y, const struct recording *rec,
			       enum side side)
{
	struct runs runs = pick(y, rec, side, main_phase(rec));
	size_t nr = recording_count_runs(rec, main_phase(rec)) - runs.nr;

	runs_clear(&runs);
	return nr;
}

static bool serves(const struct response *y, const struct recording *rec, enum side side)
{
	return (!y->name || y->metric[side] >= 0) &&
	       2 * count_unmeasured(y, rec, side) < recording_count_runs(rec, main_phase(rec));
}

static void calibrate(struct response *y, const struct recording *base)
{
	struct runs runs = pick(y, base, BASE, main_phase(base));
	double *v = vector_create(runs.nr);

	for (size_t i = 0; i < runs.nr; i++)
		v[i] = work_of(y, base, runs.items[i]);
	y->unit_work = summary_median(v, runs.nr);
	for (size_t i = 0; i < runs.nr; i++)
		v[i] = runs.items[i]->time_s / time_of(y, base, BASE, runs.items[i]);
	y->scale = summary_median(v, runs.nr);
	free(v);
	runs_clear(&runs);
}

/* Even rounding that averages out is noise, which the clock does not have. */
static bool too_coarse(const struct response *y, const struct recording *base)
{
	struct runs runs = pick(y, base, BASE, main_phase(base));
	double *values = runs_metric(&runs, y->metric[BASE]);
	bool coarse = rounding_step(values, runs.nr, false) > MAX_STEP;

	free(values);
	runs_clear(&runs);
	return coarse;
}

static bool try_score(struct response *y, const struct recording *base,
		      const struct recording *new, struct strlist *notes)
{
	y->name = base->metric_names.items[y->metric[BASE]];
	y->metric[NEW] = strlist_find(&new->metric_names, y->name);
	y->traits = metric_traits(base, (size_t)y->metric[BASE]);
	y->reports_work = y->traits.role == METRIC_RATE;
	if (y->traits.better == BETTER_UNKNOWN)
		return false;
	if (!serves(y, base, BASE) || !serves(y, new, NEW)) {
		strlist_addf(notes, "Most runs of %s lack the score, %s, so their times were judged.",
			     serves(y, base, BASE) ? "NEW" : "BASE", y->name);
		return false;
	}
	if (!y->reports_work && too_coarse(y, base)) {
		y->coarse_score = true;
		strlist_addf(notes,
			     "The score, %s, has too few digits to be modelled, so the runs' times were. Longer runs would give it more.",
			     y->name);
		return false;
	}
	return true;
}

void response_choose(struct response *y, const struct recording *base,
		      const struct recording *new, struct strlist *notes)
{
	struct response clock = { .metric = { -1, -1 }, .unit_work = 1, .scale = 1 };
	size_t left_out;

	*y = clock;
	y->metric[BASE] = metric_main(base);
	if (y->metric[BASE] < 0 || !try_score(y, base, new, notes)) {
		clock.coarse_score = y->coarse_score;
		*y = clock;
		y->reports_work = true;
		if (!serves(y, base, BASE) || !serves(y, new, NEW)) {
			*y = clock;
			return;
		}
	}
	calibrate(y, base);
	left_out = count_unmeasured(y, base, BASE) + count_unmeasured(y, new, NEW);
	if (left_out)
		strlist_addf(notes, "Runs that reported no %s, or 0, were left out: %zu.",
			     y->name ?: "amount of work", left_out);
}

double response_time_s(const struct response *response, const struct run_table *sides, size_t i)
{
	enum side side = run_table_side(sides, i);

	return time_of(response, sides->runs[side].rec, side, run_table_run(sides, i));
}

double *response_log_work(const struct response *response, const struct run_table *sides)
{
	double *work = response->reports_work ? vector_create(sides->nr) : NULL;

	for (size_t i = 0; work && i < sides->nr; i++)
		work[i] = log(work_of(response, sides->runs[run_table_side(sides, i)].rec,
				      run_table_run(sides, i)));
	return work;
}
