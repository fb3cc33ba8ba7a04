// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/blame/boot_errors.h"
#include "analysis/blame/effects.h"
#include "analysis/blame/volume.h"
#include "analysis/runs/api.h"
#include "math/api.h"

/* Between boots, as a part of the sd between runs. */
#define COST_DRIFT 0.25
#define SCHEDULING_DRIFT 0.5
/* Between boots, as a part of the figure itself. */
#define CALLS_BIAS 0.002
/* The runs to pull in at each end: at least, and at most if so many are outliers. */
#define WINSOR 0.1
#define MAX_WINSOR 0.25
#define OUTLIER_MADS 5
#define STEADY_SD 0.02
/* A run's samples are wild if they scatter by more than their mean, and this many times the usual. */
#define WILD_SCATTER 10

static double clamp(double value, double low, double high)
{
	return fmin(high, fmax(low, value));
}

/* Pull the extreme runs in, so that one wild sample is no finding. Returns the mean. */
static double winsorize(double *y, size_t n, double *pulled)
{
	struct fence fence = outlier_fence(y, n, OUTLIER_MADS, 0);
	double *sorted = vector_create(n), sum = 0;
	size_t nr = 0, outliers = 0, cut;

	for (size_t i = 0; i < n; i++) {
		if (!isnan(y[i]))
			sorted[nr++] = y[i];
		outliers += outlier_excess(fence, y[i]) > 0;
	}
	summary_sort(sorted, nr);
	*pulled = clamp((double)outliers / (double)nr, WINSOR, MAX_WINSOR);
	cut = nr < 5 ? 0 : (size_t)fmax(1, *pulled * (double)nr + 1e-9);
	for (size_t i = 0; i < n; i++) {
		if (isnan(y[i]))
			continue;
		y[i] = clamp(y[i], sorted[cut], sorted[nr - 1 - cut]);
		sum += y[i];
	}
	free(sorted);
	return sum / (double)nr;
}

static void measure_calls(const struct contrast *c, struct subject *s, double log_work)
{
	double *y = run_table_log_calls(&c->sides, s->function);
	struct estimate ratio = estimate_move(run_table_shift(&c->sides, y), -log_work);
	double base = contrast_node(c, s, BASE)->calls;
	double new = contrast_node(c, s, NEW)->calls / exp(log_work);
	double sd = run_table_run_sd(&c->sides, ratio), more = new - base;

	/* Mean calls are comparable only if both sides ran the same mix of parameters. */
	if (c->sides.nr_groups > 1 && base >= 10 && new >= 10)
		more = base * expm1(ratio.value);
	ratio = estimate_with_error(ratio, hypot(SCHEDULING_DRIFT * sd, CALLS_BIAS));
	s->steady = sd < STEADY_SD;
	s->calls[BASE] = base;
	s->calls[NEW] = base + more;
	s->more_calls = more * ratio.value > 0 ? estimate_scale(ratio, more / ratio.value) :
						 estimate_t(0, ratio.se * base, ratio.df);
	free(y);
}

/*
 * One sample that a hypervisor or firmware interrupted can double a run's mean.
 * Leave such runs out of @y; a tail that most runs have is the function's own.
 */
static void drop_wild_runs(const struct runs *runs, uint32_t function, double *y)
{
	double *known = vector_create(runs->nr), limit;
	size_t nr = 0;

	for (size_t i = 0; i < runs->nr; i++) {
		known[nr] = sample_scatter(totals_sample(&runs->items[i]->totals, function));
		nr += !isnan(known[nr]);
	}
	limit = fmax(1, WILD_SCATTER * summary_median(known, nr));
	for (size_t i = 0; nr >= 5 && i < runs->nr; i++)
		if (sample_scatter(totals_sample(&runs->items[i]->totals, function)) > limit)
			y[i] = NAN;
	free(known);
}

/* Of the mean of @y, by the scatter of the samples within a typical run; 0 if unknown. */
static double side_sampling_error(const struct runs *runs, int function, enum charge charge,
				  const double *y)
{
	double *errors = vector_create(runs->nr), error;
	size_t nr = 0;

	for (size_t i = 0; function >= 0 && i < runs->nr; i++) {
		const struct sample *s = totals_sample(&runs->items[i]->totals, function);

		if (!s || isnan(y[i]))
			continue;
		errors[nr] = charge == CHARGE_CPU ?
			     sample_self_error(s) * s->self[Q_CPU_NS].sum / s->weight :
			     sample_off_cpu_error(s) * y[i];
		nr += !isnan(errors[nr]);
	}
	error = nr ? summary_median(errors, nr) / sqrt((double)nr) : 0;
	free(errors);
	return error;
}

/* A few runs say little about their own scatter, but each has many samples. */
static double sampling_error(const struct run_table *sides, const struct subject *s,
			     enum charge charge, const double *y)
{
	return hypot(side_sampling_error(&sides->runs[BASE], s->function[BASE], charge, y),
		     side_sampling_error(&sides->runs[NEW], s->function[NEW], charge,
					 y + sides->runs[BASE].nr));
}

/* One run says nothing of how a wait scatters, nor do the zeros of a side that made none. */
static bool is_single(const double *y, size_t n)
{
	size_t nr = 0;

	for (size_t i = 0; i < n; i++)
		nr += !isnan(y[i]);
	return nr == 1;
}

/* Leaves the change for one call in s->charge[], for boot_errors_apply() to scale. */
static void measure_charge(const struct contrast *c, struct subject *s, enum charge charge)
{
	const struct run_table *sides = &c->sides;
	size_t first = sides->runs[BASE].nr;
	double *y = vector_create(sides->nr), *mean = s->charge_ns[charge];
	double drift = charge == CHARGE_WAIT ? SCHEDULING_DRIFT : COST_DRIFT, pulled[NR_SIDES];
	struct estimate e;

	for (size_t i = 0; i < sides->nr; i++) {
		enum side side = run_table_side(sides, i);

		/* The pauses of a function that is new are its callers' doing, if it has any. */
		if (!contrast_node(c, s, side)->calls)
			y[i] = charge == CHARGE_PAUSE && !contrast_node(c, s, !side)->nr_in ? 0 : NAN;
		else
			y[i] = graph_charge_ns(&c->graphs[side], run_table_run(sides, i),
					       s->function[side], charge);
	}
	if (charge == CHARGE_CPU) {
		drop_wild_runs(&sides->runs[BASE], s->function[BASE], y);
		drop_wild_runs(&sides->runs[NEW], s->function[NEW], y + first);
	}
	mean[BASE] = winsorize(y, first, &pulled[BASE]);
	mean[NEW] = winsorize(y + first, sides->nr - first, &pulled[NEW]);
	e = run_table_shift(sides, y);
	e.se /= 1 - pulled[BASE] - pulled[NEW];
	/* Waits differ between runs by far more than that, so for them it is only a floor. */
	if (charge == CHARGE_CPU)
		s->sampling_error_ns = sampling_error(sides, s, charge, y);
	else
		e.se = fmax(e.se, sampling_error(sides, s, charge, y));
	if (charge != CHARGE_CPU && (is_single(y, first) || is_single(y + first, sides->nr - first)))
		e = estimate_point(NAN);
	if (mean[BASE] || mean[NEW])
		s->charge[charge] = estimate_with_error(e, drift * run_table_run_sd(sides, e));
	free(y);
}

static bool chose_to_pause(const struct contrast *c, const struct subject *s, enum side side)
{
	const struct node *node = contrast_node(c, s, side);

	for (const struct arc *arc = node->out; arc < node->out + node->nr_out; arc++)
		if (arc->chosen && c->graphs[side].nodes[arc->callee].pause_share)
			return true;
	return false;
}

/* A pause that only one side makes shows in the counts, and needs no time on the other. */
static bool can_compare(const struct contrast *c, const struct subject *s, enum charge charge)
{
	const struct node *base = contrast_node(c, s, BASE), *new = contrast_node(c, s, NEW);

	if (!base->calls || !new->calls)
		return true;
	if (charge == CHARGE_CPU)
		return base->timed || new->timed || c->stacks_agree;
	return (base->waits_known && new->waits_known) ||
	       (charge == CHARGE_PAUSE &&
		(chose_to_pause(c, s, BASE) || chose_to_pause(c, s, NEW)));
}

void effects_measure(struct contrast *c)
{
	double log_work;

	/* Calls are compared for equal work. */
	c->work_varies = c->graphs[BASE].rec->target == TARGET_CPU || work_bound(&c->sides) == BOUND_TIME;
	log_work = c->work_varies ? work_log_ratio(&c->sides) : 0;
	for (size_t i = 0; i < c->nr_subjects; i++) {
		struct subject *s = &c->subjects[i];

		measure_calls(c, s, log_work);
		s->volume = estimate_point(NAN);
		s->calling = s->volume;
		for (enum charge charge = 0; charge < NR_CHARGES; charge++) {
			s->charge[charge] = estimate_point(NAN);
			if (s->comparable && can_compare(c, s, charge))
				measure_charge(c, s, charge);
		}
	}
	boot_errors_apply(c);
	volume_measure(c);
}
