/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions the model runs should count. */
#ifndef FNCOST_ANALYSIS_MODEL_SELECT_H
#define FNCOST_ANALYSIS_MODEL_SELECT_H

#include "recording/recording.h"
#include "util/error.h"

struct selection {
	uint32_t *functions;	/* ascending */
	size_t nr;
	double r2;		/* held out; NAN if there are too few runs */
	double residual_pct;	/* likewise */
	double overhead_pct;
	bool explains;		/* false with too few runs to tell, too */
	bool steady;		/* if not: the times hardly vary, so there is no need */
};

/*
 * Choose from the survey runs, or from the model runs if there are none. Clocks
 * are left out, so mark them first. Succeeds with at least one function; fails
 * with -ENODATA if there is no run, or nothing but clocks ran.
 *
 * A budget that the recipe names is exceeded only if no function fits it. Any
 * other is a default, and stretches to 1.8 times for a much better model.
 */
int select_functions(const struct recording *rec, double budget_pct, struct selection *out,
		     struct error *err);
/*
 * As select_functions(), but each survey run is taken to have lasted as long as
 * the bare runs with its parameters did. One that has none is left out.
 * A default budget grows as far as a fifth of the survey's own overhead, if
 * nothing cheaper explains the times.
 */
int select_by_bare_times(const struct recording *rec, double budget_pct, struct selection *out,
		    struct error *err);
/*
 * From a survey with its clocks marked, the functions to count until real times
 * can tell which are worth @budget_pct. They cost up to four times that.
 */
int select_candidates(const struct recording *rec, double budget_pct, struct probe_set *set,
		      struct error *err);
void selection_clear(struct selection *selection);

#endif
