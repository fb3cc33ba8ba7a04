// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/departure.h"
#include "math/summary.h"

/* Independent noise gets this far less than once in exp(EVIDENCE), a million, windows. */
#define EVIDENCE 14.0
#define ROUNDING 1e-9
/* A departure ends below this part of the threshold, so that one near it does not flap. */
#define HYSTERESIS 0.75
#define MIN_RECENT 4

static double accumulate(double sum, double step, unsigned int persist)
{
	/* With half a window to spare, one that says next to nothing only costs its own turn. */
	double most = EVIDENCE / (persist - 0.5);

	return fmin(EVIDENCE, fmax(0, sum + fmin(most, fmax(-most, step))));
}

void departure_add(struct departure *d, const struct reading *reading, double threshold_pct,
		   unsigned int persist)
{
	/* Costs are not quite linear in the load, so extrapolation gets a wider margin. */
	double line = log1p(threshold_pct / 100) * (1 + reading->doublings) + reading->bias;
	double weight = 2 * line / (reading->noise * reading->noise);

	d->away = accumulate(d->away, weight * (reading->change - line), persist);
	d->back = accumulate(d->back, weight * (HYSTERESIS * line - reading->change), persist);
	d->streak = d->away > ROUNDING ? d->streak + 1 : 0;
	d->recent[d->nr++ % DEPARTURE_MEMORY] = reading->change;
}

bool departure_lasts(const struct departure *d)
{
	return d->away > EVIDENCE - ROUNDING;
}

bool departure_is_over(const struct departure *d)
{
	return d->back > EVIDENCE - ROUNDING;
}

void departure_restart(struct departure *d)
{
	d->away = 0;
	d->back = 0;
}

double departure_change(const struct departure *d)
{
	size_t wanted = d->streak > MIN_RECENT ? d->streak : MIN_RECENT, nr = 0;
	double latest[DEPARTURE_MEMORY];

	for (; nr < wanted && nr < d->nr && nr < DEPARTURE_MEMORY; nr++)
		latest[nr] = d->recent[(d->nr - 1 - nr) % DEPARTURE_MEMORY];
	return nr ? summary_median(latest, nr) : NAN;
}
