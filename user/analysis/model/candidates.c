// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "analysis/model/repriced.h"
#include "analysis/model/select.h"
#include "analysis/runs/dataset.h"
#include "util/alloc.h"

/* A cheap function takes at most this part of the budget, and they all get this many budgets. */
#define CHEAP_PART 0.25
#define CHEAP_BUDGETS 3

static int add_selection(struct probe_set *set, const struct recording *rec, double budget_pct,
			 struct error *err)
{
	struct selection selection;
	int ret = select_functions(rec, budget_pct, &selection, err);

	for (size_t i = 0; !ret && i < selection.nr; i++) {
		size_t at = 0;

		while (at < set->nr && set->functions[at] != selection.functions[i])
			at++;
		if (at == set->nr)
			*array_push(set->functions, set->nr) = selection.functions[i];
	}
	selection_clear(&selection);
	return ret;
}

/* A copy of the functions, in which selection takes the dearer ones for clocks. */
static struct function *hide_dear_functions(const struct recording *rec, double most_pct)
{
	struct function *functions = xcalloc(rec->nr_functions, sizeof(*functions));
	struct runs survey = runs_of_phase(rec, PHASE_SURVEY);
	struct dataset data;

	memcpy(functions, rec->functions, rec->nr_functions * sizeof(*functions));
	dataset_init(&data, &survey);
	for (size_t j = 0; j < data.calls.cols; j++)
		if (data.overhead_pct[j] > most_pct)
			functions[data.functions[j]].flags |= FUNCTION_TIME_DRIVEN;
	dataset_clear(&data);
	runs_clear(&survey);
	return functions;
}

int select_candidates(const struct recording *rec, double budget_pct, struct probe_set *set,
		      struct error *err)
{
	struct recording view = repriced_view(rec);
	int ret = add_selection(set, &view, budget_pct, err);

	/* One function on every path can fill the budget, and is blind to the mix of paths. */
	view.functions = hide_dear_functions(&view, CHEAP_PART * budget_pct);
	if (!ret)
		add_selection(set, &view, CHEAP_BUDGETS * budget_pct, err);
	free(view.functions);
	repriced_clear(&view);
	return ret;
}
