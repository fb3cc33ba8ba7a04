// SPDX-License-Identifier: GPL-2.0
/*
 * The calls that cannot be timed are no random part of a function's: they are
 * those in interrupts, say, or the deepest. The mean of the rest is not its mean.
 */
#include <stdlib.h>

#include "collect/module/bias.h"
#include "collect/module/caveats.h"

#define MAX_MISSED_PCT 2

static bool is_biased(const struct sample *sample)
{
	return sample && 100 * sample->missed > MAX_MISSED_PCT * (sample->weight + sample->missed);
}

void bias_drop_samples(struct totals *totals, struct recording *rec)
{
	size_t nr_edges = 0, nr_samples = 0;

	for (size_t i = 0; i < totals->nr_edges; i++)
		if (!is_biased(totals_sample(totals, totals->edges[i].caller)))
			totals->edges[nr_edges++] = totals->edges[i];
	for (size_t i = 0; i < totals->nr_samples; i++) {
		if (is_biased(&totals->samples[i]))
			free(totals->samples[i].buckets);
		else
			totals->samples[nr_samples++] = totals->samples[i];
	}
	if (nr_samples < totals->nr_samples)
		caveat_add(rec,
			   "A function has no times from a run in which over %d%% of its calls could not be timed, since they were lost or met another tracer.",
			   MAX_MISSED_PCT);
	totals->nr_edges = nr_edges;
	totals->nr_samples = nr_samples;
}
