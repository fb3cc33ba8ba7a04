/* SPDX-License-Identifier: GPL-2.0 */
/* A model of BASE's runs, and what it leaves unexplained on both sides. */
#ifndef FNCOST_ANALYSIS_VERDICT_RESIDUALS_H
#define FNCOST_ANALYSIS_VERDICT_RESIDUALS_H

#include "analysis/model/api.h"
#include "analysis/runs/api.h"

/* The arrays have a value for each run, BASE's first. */
struct residuals {
	struct fit fit;
	struct validation validation;	/* over the runs that were fitted */
	double *fitted;		/* the log of @fit's prediction */
	double *values;		/* log(time / prediction), BASE's held out if they can be */
	size_t nr_left_out;	/* BASE's runs that stalled, and would have bent the fit */
};

/* @overlap needs a column. */
void residuals_init(struct residuals *residuals, const struct run_table *sides,
		    const struct overlap *overlap);
void residuals_clear(struct residuals *residuals);

#endif
