/* SPDX-License-Identifier: GPL-2.0 */
/* What a model expects of the runs of another recording. */
#ifndef FNCOST_ANALYSIS_MODEL_PREDICTION_H
#define FNCOST_ANALYSIS_MODEL_PREDICTION_H

#include "analysis/model/build.h"

/* In seconds, without the probes. */
struct forecast {
	double predicted_s;
	double low_s;		/* the 95% interval for one run; NAN if nothing was held out */
	double high_s;
	double actual_s;	/* NAN if the run has no time */
	struct strlist outside;	/* the functions whose calls are beyond those that were learnt */
};

struct prediction {
	struct forecast *runs;
	size_t nr;
};

/*
 * If the runs of @other did not count some function of the model, it is refitted
 * without it, and gains a note that says so.
 */
int prediction_make(struct model *model, const struct recording *other,
		    struct prediction *prediction, struct error *err);
void prediction_clear(struct prediction *prediction);

#endif
