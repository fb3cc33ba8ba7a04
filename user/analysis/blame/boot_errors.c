// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/blame/boot_errors.h"
#include "analysis/runs/api.h"
#include "math/api.h"

/* Between boots, as a part of the figure itself; the second, between unlike probe sets. */
#define COST_BIAS 0.02
#define UNLIKE_BIAS 0.05
#define WAIT_BIAS 0.05
/* It takes this many functions with this many calls to measure the error of a calibration. */
#define MIN_WITNESSES 20
#define WITNESS_CALLS 50

/* What the two calibrations differ by: for a call, for each callee, and unpredictably. */
struct calibration {
	double call_ns;
	double callee_ns;
	double error_ns;
	double usual_error;	/* of a busy function's change, as a part of its cost */
};

static double callees(const struct contrast *c, const struct subject *s)
{
	return fmin(contrast_node(c, s, BASE)->callees, contrast_node(c, s, NEW)->callees);
}

static bool is_timed(const struct contrast *c, const struct subject *s)
{
	return contrast_node(c, s, BASE)->timed && contrast_node(c, s, NEW)->timed;
}

static bool is_witness(const struct contrast *c, const struct subject *s)
{
	return s->calls[BASE] >= WITNESS_CALLS && !isnan(s->charge[CHARGE_CPU].se) && is_timed(c, s);
}

/* What disturbs a run reaches most functions, so one whose few runs agree better was lucky. */
static double usual_error(const struct contrast *c)
{
	double *error = vector_create(c->nr_subjects), usual;
	size_t nr = 0;

	for (const struct subject *s = c->subjects; s < c->subjects + c->nr_subjects; s++)
		if (is_witness(c, s) && s->charge_ns[CHARGE_CPU][BASE] > 0)
			error[nr++] = s->charge[CHARGE_CPU].se / s->charge_ns[CHARGE_CPU][BASE];
	usual = nr >= MIN_WITNESSES ? summary_median(error, nr) : 0;
	free(error);
	return usual;
}

static double calibration_bias(const struct calibration *cal, double nr_callees)
{
	return cal->call_ns + cal->callee_ns * nr_callees;
}

/* What @cal leaves of the change of each busy function with that many callees, per probe. */
static size_t witnesses(const struct contrast *c, const struct calibration *cal, double least,
			double most, double *left)
{
	size_t nr = 0;

	for (size_t i = 0; i < c->nr_subjects; i++) {
		const struct subject *s = &c->subjects[i];
		double n = callees(c, s);

		if (is_witness(c, s) && n >= least && n <= most)
			left[nr++] = (s->charge[CHARGE_CPU].value - calibration_bias(cal, n)) /
				     fmax(n, 1);
	}
	return nr >= MIN_WITNESSES ? nr : 0;
}

/* One calibration's own spread is the least that two boots' can differ by. */
static double probe_error_ns(const struct runs *runs)
{
	double error_ns = 3 * MIN_PROBE_ERROR_NS / M_SQRT2;

	for (size_t i = 0; i < runs->nr; i++)
		error_ns = fmax(error_ns, runs->items[i]->probe_error_ns);
	return error_ns;
}

/* Most functions did not change, so what they have in common is the probes' doing. */
static struct calibration calibrate(const struct contrast *c)
{
	double *left = vector_create(c->nr_subjects);
	struct calibration cal = { .usual_error = usual_error(c) };
	size_t nr = witnesses(c, &cal, 0, 0.05, left);

	cal.call_ns = nr ? summary_median(left, nr) : 0;
	nr = witnesses(c, &cal, 0.9, INFINITY, left);
	cal.callee_ns = nr ? summary_median(left, nr) : 0;
	nr = witnesses(c, &cal, 0, INFINITY, left);
	cal.error_ns = nr ? fmax(MIN_PROBE_ERROR_NS, summary_mad(left, nr)) :
			    hypot(probe_error_ns(&c->sides.runs[BASE]),
				  probe_error_ns(&c->sides.runs[NEW]));
	free(left);
	return cal;
}

/*
 * The calls that one side makes more are volume, and are priced there. If the other makes none,
 * the charge is no surer than that difference is.
 */
static struct estimate for_a_run(const struct subject *s, struct estimate each)
{
	double shared = fmin(s->calls[BASE], s->calls[NEW]);
	struct estimate all = estimate_scale(each, shared ?: fmax(s->calls[BASE], s->calls[NEW]));

	return shared ? all : estimate_widen(all, (struct error_part){
		fabs(each.value) * s->more_calls.se, s->more_calls.df });
}

static void finish_charge(const struct contrast *c, struct subject *s, enum charge charge,
			  const struct calibration *cal)
{
	double bias = charge == CHARGE_CPU ? COST_BIAS : WAIT_BIAS, n = callees(c, s);
	double error = (c->unlike ? UNLIKE_BIAS : bias) * s->charge_ns[charge][BASE];
	struct estimate e = s->charge[charge];

	if (charge == CHARGE_CPU)
		e = estimate_with_known_part(e, fmax(s->sampling_error_ns,
						     cal->usual_error * s->charge_ns[charge][BASE]));
	if (charge == CHARGE_CPU && is_timed(c, s))
		e = estimate_move(e, -calibration_bias(cal, n));
	e = estimate_with_error(e, hypot(error, cal->error_ns * (1 + n)));
	s->charge[charge] = for_a_run(s, e);
	if (charge == CHARGE_CPU &&
	    contrast_node(c, s, BASE)->timed != contrast_node(c, s, NEW)->timed)
		s->charge[charge] = estimate_with_error(s->charge[charge],
							UNTIMED_ERROR * c->busy_ns);
}

void boot_errors_apply(struct contrast *c)
{
	struct calibration cal = calibrate(c);

	for (size_t i = 0; i < c->nr_subjects; i++)
		for (enum charge charge = 0; charge < NR_CHARGES; charge++)
			finish_charge(c, &c->subjects[i], charge, &cal);
}
