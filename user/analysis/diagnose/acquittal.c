// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/diagnose/acquittal.h"
#include "analysis/runs/runs.h"
#include "math/matrix.h"

/* With fewer calls in a run, some run has a large part of them by chance. */
#define BUSY_CALLS 100

static double all_calls(const struct totals *totals)
{
	double sum = 0;

	for (size_t k = 0; k < totals->nr_counts; k++)
		sum += totals->counts[k].calls;
	return sum;
}

int acquittal_unmark(struct recording *rec)
{
	struct runs survey = runs_of_phase(rec, PHASE_SURVEY);
	struct runs dilation = runs_of_phase(rec, PHASE_DILATION);
	double *calls = runs_mean_calls(&survey), *slowed = runs_mean_calls(&dilation);
	double *most = vector_create(rec->nr_functions), all_slowed = 0;
	int nr = 0;

	for (size_t i = 0; i < survey.nr; i++) {
		const struct totals *totals = &survey.items[i]->totals;
		double all = all_calls(totals);

		for (const struct count *c = totals->counts; c < totals->counts + totals->nr_counts; c++)
			most[c->function] = fmax(most[c->function], c->calls / all);
	}
	for (size_t f = 0; f < rec->nr_functions; f++)
		all_slowed += slowed[f];
	for (size_t f = 0; f < rec->nr_functions; f++) {
		if ((rec->functions[f].flags & FUNCTION_CLOCK) && calls[f] >= BUSY_CALLS &&
		    slowed[f] < most[f] * all_slowed) {
			rec->functions[f].flags &= ~FUNCTION_CLOCK;
			nr++;
		}
	}
	free(most);
	free(slowed);
	free(calls);
	runs_clear(&dilation);
	runs_clear(&survey);
	return nr;
}
