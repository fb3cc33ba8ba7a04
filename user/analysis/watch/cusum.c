// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "analysis/watch/cusum.h"
#include "math/api.h"

/* Independent noise gets this far less than once in exp(EVIDENCE), a million, windows. */
#define EVIDENCE 14.0
#define ROUNDING 1e-9
/* A shift ends below this part of the threshold, so that one near it does not flap. */
#define HYSTERESIS 0.75
#define MIN_RECENT 4
#define MIN_STEPS 8
#define MAX_STEPS 32
/* The median size of the difference of two standard normal values. */
#define MEDIAN_STEP 0.954

/* @age 0 is the latest. */
static double recent(const struct cusum *sum, size_t age)
{
	return sum->recent[(sum->nr - 1 - age) % CUSUM_MEMORY];
}

/* The noise of the latest windows, from the steps between them, so that a shift is none. */
static double recent_noise(const struct cusum *sum)
{
	double steps[MAX_STEPS];
	size_t nr = 0;

	for (; nr < MAX_STEPS && nr + 1 < sum->nr; nr++)
		steps[nr] = fabs(recent(sum, nr) - recent(sum, nr + 1));
	return nr < MIN_STEPS ? 0 : summary_median(steps, nr) / MEDIAN_STEP;
}

static double accumulate(double sum, double step, unsigned int persist)
{
	/* With half a window to spare, one that says next to nothing only costs its own turn. */
	double most = EVIDENCE / (persist - 0.5);

	return fmin(EVIDENCE, fmax(0, sum + fmin(most, fmax(-most, step))));
}

void cusum_add(struct cusum *sum, const struct window_residual *residual, double threshold_pct,
	       unsigned int persist)
{
	/* Costs are not quite linear in the load, so extrapolation gets a wider margin. */
	double line = log1p(threshold_pct / 100) * (1 + residual->doublings) + residual->bias;
	double weight = 2 * line / pow(fmax(residual->noise, recent_noise(sum)), 2);

	sum->away = accumulate(sum->away, weight * (residual->change - line), persist);
	sum->back = accumulate(sum->back, weight * (HYSTERESIS * line - residual->change), persist);
	sum->streak = sum->away > ROUNDING ? sum->streak + 1 : 0;
	sum->recent[sum->nr++ % CUSUM_MEMORY] = residual->change;
}

bool cusum_shifted(const struct cusum *sum)
{
	return sum->away > EVIDENCE - ROUNDING;
}

bool cusum_returned(const struct cusum *sum)
{
	return sum->back > EVIDENCE - ROUNDING;
}

void cusum_restart(struct cusum *sum)
{
	sum->away = 0;
	sum->back = 0;
}

double cusum_change(const struct cusum *sum)
{
	size_t wanted = sum->streak > MIN_RECENT ? sum->streak : MIN_RECENT, nr = 0;
	double latest[CUSUM_MEMORY];

	for (; nr < wanted && nr < sum->nr && nr < CUSUM_MEMORY; nr++)
		latest[nr] = recent(sum, nr);
	return nr ? summary_median(latest, nr) : NAN;
}
