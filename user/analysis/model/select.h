/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions the model runs should count. Mark the time-driven ones first. */
#ifndef FNCOST_ANALYSIS_MODEL_SELECT_H
#define FNCOST_ANALYSIS_MODEL_SELECT_H

#include "analysis/runs/api.h"
#include "util/api.h"

struct selection {
	uint32_t *functions;	/* ascending */
	size_t nr;
	double r2;		/* held out; NAN if there are too few runs */
	double overhead_pct;
	double allowed_pct;	/* the budget, as far as it could have grown */
	bool explains;		/* false with too few runs to tell, too */
	bool steady;		/* if not: the times hardly vary, so there is no need */
};

/*
 * Choose by the times of @runs. Succeeds with at least one function, which is over the budget
 * only if none fits it. Fails with -ENODATA if there is no run, or no function to choose.
 */
int select_within(const struct runs *runs, double budget_pct, struct selection *out,
		  struct error *err);
/*
 * The same for a survey. A budget that the recipe does not name is a default, and grows
 * to 1.8 times for a much better model.
 */
int select_functions(const struct recording *rec, double budget_pct, struct selection *out,
		     struct error *err);
/* By the bare runs' times. A default budget grows as far as a fifth of the survey's overhead. */
int select_by_bare_times(const struct recording *rec, double budget_pct, struct selection *out,
			 struct error *err);
/*
 * From a survey, the functions to count until real times can tell which are worth
 * @budget_pct. They cost up to four times that, and come in no order.
 */
int select_candidates(const struct runs *runs, double budget_pct, struct probe_set *set,
		      struct error *err);
void selection_clear(struct selection *selection);

#endif
