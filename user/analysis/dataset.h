/* SPDX-License-Identifier: GPL-2.0 */
/* Runs as a table of counts and times: what a model is fitted to. */
#ifndef FNCOST_ANALYSIS_DATASET_H
#define FNCOST_ANALYSIS_DATASET_H

#include "analysis/runs.h"
#include "math/matrix.h"

/* What counting one call is taken to cost where the file does not say. */
#define ASSUMED_PROBE_NS 50

struct dataset {
	struct matrix calls;	/* a row a run, a column a function */
	uint32_t *functions;	/* of each column */
	double *time_s;		/* without the probes */
	double *overhead_pct;	/* of counting each column, over all the runs */
};

/* Every function, clocks aside, that was probed in all of @runs and ran in some. */
void dataset_init(struct dataset *data, const struct runs *runs);
/* Just these @functions, which were probed in all of @runs. */
void dataset_init_functions(struct dataset *data, const struct runs *runs,
			    const uint32_t *functions, size_t nr);
/* The rows of @from for which @keep is set. */
void dataset_init_rows(struct dataset *data, const struct dataset *from, const bool *keep);
void dataset_clear(struct dataset *data);
double dataset_mean_calls(const struct dataset *data, size_t col);

#endif
