// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/watch/cusum.h"
#include "math/summary.h"

/* Independent noise gets this far less than once in exp(EVIDENCE), a million, windows. */
#define EVIDENCE 14.0
#define ROUNDING 1e-9
/* A departure ends below this part of the threshold, so that one near it does not flap. */
#define HYSTERESIS 0.75
#define MIN_RECENT 4
#define MIN_STEPS 8
#define MAX_STEPS 32
/* The median size of the difference of two standard normal values. */
#define MEDIAN_STEP 0.954

/* @age 0 is the latest. */
static double recent(const struct cusum *d, size_t age)
{
	return d->recent[(d->nr - 1 - age) % DEPARTURE_MEMORY];
}

/* The noise of the latest windows, from the steps between them, so that a shift is none. */
static double recent_noise(const struct cusum *d)
{
	double steps[MAX_STEPS];
	size_t nr = 0;

	for (; nr < MAX_STEPS && nr + 1 < d->nr; nr++)
		steps[nr] = fabs(recent(d, nr) - recent(d, nr + 1));
	return nr < MIN_STEPS ? 0 : summary_median(steps, nr) / MEDIAN_STEP;
}

static double accumulate(double sum, double step, unsigned int persist)
{
	/* With half a window to spare, one that says next to nothing only costs its own turn. */
	double most = EVIDENCE / (persist - 0.5);

	return fmin(EVIDENCE, fmax(0, sum + fmin(most, fmax(-most, step))));
}

void cusum_add(struct cusum *d, const struct window_residual *reading, double threshold_pct,
		   unsigned int persist)
{
	/* Costs are not quite linear in the load, so extrapolation gets a wider margin. */
	double line = log1p(threshold_pct / 100) * (1 + reading->doublings) + reading->bias;
	double weight = 2 * line / pow(fmax(reading->noise, recent_noise(d)), 2);

	d->away = accumulate(d->away, weight * (reading->change - line), persist);
	d->back = accumulate(d->back, weight * (HYSTERESIS * line - reading->change), persist);
	d->streak = d->away > ROUNDING ? d->streak + 1 : 0;
	d->recent[d->nr++ % DEPARTURE_MEMORY] = reading->change;
}

bool cusum_shifted(const struct cusum *d)
{
	return d->away > EVIDENCE - ROUNDING;
}

bool cusum_returned(const struct cusum *d)
{
	return d->back > EVIDENCE - ROUNDING;
}

void cusum_restart(struct cusum *d)
{
	d->away = 0;
	d->back = 0;
}

double cusum_change(const struct cusum *d)
{
	size_t wanted = d->streak > MIN_RECENT ? d->streak : MIN_RECENT, nr = 0;
	double latest[DEPARTURE_MEMORY];

	for (; nr < wanted && nr < d->nr && nr < DEPARTURE_MEMORY; nr++)
		latest[nr] = recent(d, nr);
	return nr ? summary_median(latest, nr) : NAN;
}
