/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The change from BASE to NEW, split into cost (the same calls take longer) and
 * volume (there are more of them). Estimates are logs of NEW over BASE.
 */
#ifndef FNCOST_ANALYSIS_VERDICT_SPLIT_H
#define FNCOST_ANALYSIS_VERDICT_SPLIT_H

#include "analysis/model/api.h"
#include "analysis/verdict/counts.h"
#include "analysis/verdict/response.h"
#include "analysis/verdict/stalls.h"
#include "math/api.h"

/* A run that was judged. Its times are by the response, less the probes, and for equal work. */
struct judged_run {
	const struct run *run;
	enum side side;
	double actual_s;
	double predicted_s;	/* in BASE, by a model that never saw it; NAN with no model */
	double residual;	/* log(actual_s / predicted_s) */
	bool stalled;
	bool slow;		/* it stalled by its time alone */
};

struct split {
	struct estimate cost;
	struct estimate volume;
	struct estimate total;
	struct estimate bare;		/* the total of the bare runs */
	struct estimate overall;	/* the total of both kinds of run */
	bool bare_counts;		/* or else that is of the model runs alone, if there are any */
	bool bare_differs;		/* they disagree, and that is of the bare runs if they count */
	struct mann_whitney ranks;	/* of the residuals */
	struct stalls stalls;		/* among the residuals */
	struct stalls slow_runs;	/* among the times */
	bool fixed_time;		/* all the above are then for a unit of work */
	bool fixed_work;		/* known not to be that */
	struct estimate work;

	bool modelled;			/* there is a cost and a volume */
	const char *no_model;		/* or else why not */
	size_t nr_functions;		/* that both sides counted */
	enum kind kind;
	size_t nr_left_out;		/* of the fit, as they stalled */
	double r2;
	double residual_pct;
	double spread_pct;		/* of BASE's times */
	double extrapolation_se;	/* the error from NEW's other mix of calls */
	enum quality quality;
	double constant_share;		/* of the model's time */

	struct counts counts;
	struct judged_run *runs;	/* BASE's first */
	size_t nr_runs;
};

/* Both sides need a run. @notes gains what had to be left out. */
void split_measure(struct split *split, const struct compared_runs *runs, struct strlist *notes);
/* Whether NEW's calls lie so far from BASE's that the model cannot say what they should take. */
bool split_extrapolates(const struct split *split);
/* Why the model adds nothing to the plain times, or NULL. */
const char *split_model_flaw(const struct split *split);
/* Forget every figure that rests on the model. */
void split_drop_model(struct split *split, const char *why);
/* The stalls to show, which are those that @runs are marked with. */
const struct stalls *split_stalls(const struct split *split);
/* With nothing measured. */
void split_init(struct split *split);
void split_clear(struct split *split);

#endif
