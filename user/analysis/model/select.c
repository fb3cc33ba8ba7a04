// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/deterministic.h"
#include "analysis/model/select.h"
#include "analysis/model/validate.h"
#include "analysis/runs/api.h"
#include "math/api.h"
#include "util/api.h"

/* A budget grows in such steps, and one is taken if it cuts the typical error to this part. */
#define BUDGET_STEP 1.4
#define STEP_GAIN 0.75
/* The one function that marks each unit of work may cost just over it, up to this. */
#define NEAR_BUDGET 1.8
/* That is worth paying for an error above this. */
#define POOR_ERROR 0.01
/* Any more buys only what the times call for, up to this R2. */
#define GOOD_R2 0.97
/* Where the work is done in short calls, it may take this part of the survey's overhead. */
#define MOST_OF_SURVEY 0.2
/* A cheap candidate takes at most this part of the budget, and they all get this many budgets. */
#define CHEAP_PART 0.25
#define CHEAP_BUDGETS 3

struct budget {
	double pct;
	double most_pct;	/* that it may grow to */
	double each_pct;	/* no function may cost more */
};

static size_t cheapest_column(const struct dataset *data)
{
	size_t found = 0;

	for (size_t j = 1; j < data->calls.cols; j++)
		if (data->overhead_pct[j] < data->overhead_pct[found])
			found = j;
	return found;
}

static int by_counts(const void *a, const void *b, void *calls)
{
	const struct matrix *m = calls;
	size_t x = *(const size_t *)a, y = *(const size_t *)b;

	return memcmp(matrix_col(m, x), matrix_col(m, y), m->rows * sizeof(double));
}

/* A name without a compiler's suffix is likelier to be in the next build too. */
static bool better_name(const struct recording *rec, uint32_t a, uint32_t b)
{
	const char *x = rec->functions[a].name, *y = rec->functions[b].name;
	bool plain = !x[function_plain_length(x)];

	return plain == !y[function_plain_length(y)] ? a < b : plain;
}

/* Most functions have the very counts of another, and would only slow the search. */
static void keep_eligible(struct dataset *data, const struct runs *runs, double most_pct)
{
	struct columns order = columns_all(data);
	uint32_t *kept = xcalloc(order.nr + 1, sizeof(*kept));
	size_t nr = 0, last = 0;

	qsort_r(order.items, order.nr, sizeof(*order.items), by_counts, &data->calls);
	for (size_t k = 0; k < order.nr; k++) {
		uint32_t function = data->functions[order.items[k]];

		if (data->overhead_pct[order.items[k]] > most_pct)
			continue;
		if (!nr || by_counts(&last, &order.items[k], &data->calls))
			kept[nr++] = function;
		else if (better_name(runs->rec, function, kept[nr - 1]))
			kept[nr - 1] = function;
		last = order.items[k];
	}
	qsort(kept, nr, sizeof(*kept), order_u32);
	dataset_clear(data);
	dataset_init_functions(data, runs, kept, nr);
	free(kept);
	free(order.items);
}

/* Unlike the residuals' sd, this is not at the mercy of one odd run. NAN if too few. */
static double typical_error(const struct validation *v, const struct dataset *data)
{
	double *errors = validation_errors(v, data);
	double typical = summary_trimmed_mean(errors, data->calls.rows, 0.1);

	free(errors);
	return typical;
}

static void search(struct validation *v, const struct dataset *data, struct budget budget)
{
	struct strategy strategy = { METHOD_DIVERSE, .limits = { budget.pct, MAX_CHOSEN } };
	double *pct = &strategy.limits.budget_pct;

	validation_init(v, data, &strategy, KIND_BIT(KIND_NNLS));
	while (*pct < budget.most_pct) {
		struct validation wider;
		bool near, better;

		*pct = fmin(BUDGET_STEP * *pct, budget.most_pct);
		near = *pct <= NEAR_BUDGET * budget.pct;
		if (!(near ? typical_error(v, data) > POOR_ERROR :
			     v->r2 < GOOD_R2 && v->quality != QUALITY_STEADY))
			continue;
		strategy.method = near ? METHOD_DIVERSE : METHOD_STEPWISE;
		validation_init(&wider, data, &strategy, KIND_BIT(KIND_NNLS));
		better = typical_error(&wider, data) <= STEP_GAIN * typical_error(v, data) &&
			 wider.quality == QUALITY_EXPLAINS && wider.choice.whole.nr;
		validation_replace_if(v, &wider, better);
	}
}

static void choose(const struct dataset *data, struct budget budget, struct selection *out)
{
	struct validation v;

	search(&v, data, budget);
	if (!v.choice.whole.nr)
		columns_add(&v.choice.whole, cheapest_column(data));
	for (size_t j = 0; j < data->calls.cols; j++)
		if (columns_have(&v.choice.whole, j))
			*array_push(out->functions, out->nr) = data->functions[j];
	out->overhead_pct = columns_overhead_pct(&v.choice.whole, data);
	out->r2 = v.r2;
	out->explains = v.quality == QUALITY_EXPLAINS;
	out->steady = v.quality == QUALITY_STEADY;
	validation_clear(&v);
}

/* Every selection is made here. They differ in their runs and their budget. */
static int select_from(const struct runs *runs, struct budget budget, struct selection *out,
		       struct error *err)
{
	struct dataset data;
	int ret = 0;

	*out = (struct selection){ .allowed_pct = budget.most_pct };
	dataset_init(&data, runs);
	keep_eligible(&data, runs, budget.each_pct);
	deterministic_find(&data, runs);
	if (!runs->nr)
		ret = error_set(err, -ENODATA, "there is no timed run to select functions from");
	else if (!data.calls.cols)
		ret = error_set(err, -ENODATA,
				"no function ran, time-driven ones aside; widen the scope or name some with -f");
	else
		choose(&data, budget, out);
	dataset_clear(&data);
	return ret;
}

/* Only a default may grow: a little, or else up to @most_pct. */
static struct budget budget_of(const struct recording *rec, double pct, double most_pct)
{
	bool named = facts_get(&rec->recipe.options, "budget");

	return (struct budget){ pct, named ? pct : fmax(NEAR_BUDGET * pct, most_pct), INFINITY };
}

int select_functions(const struct recording *rec, double budget_pct, struct selection *out,
		     struct error *err)
{
	struct runs runs = runs_choose(rec, FOR_CALLS, run_is_timed, NULL);
	int ret = select_from(&runs, budget_of(rec, budget_pct, 0), out, err);

	runs_clear(&runs);
	return ret;
}

int select_by_bare_times(const struct recording *rec, double budget_pct, struct selection *out,
			 struct error *err)
{
	struct runs runs = runs_of_phase(rec, PHASE_SURVEY);
	double survey_pct = runs_use_bare_times(&runs);
	int ret = select_from(&runs, budget_of(rec, budget_pct, MOST_OF_SURVEY * survey_pct), out,
			      err);

	runs_clear(&runs);
	return ret;
}

int select_within(const struct runs *runs, double budget_pct, struct selection *out,
		  struct error *err)
{
	struct budget firm = { budget_pct, budget_pct, INFINITY };

	return select_from(runs, firm, out, err);
}

int select_candidates(const struct runs *runs, double budget_pct, struct probe_set *set,
		      struct error *err)
{
	double all_pct = CHEAP_BUDGETS * budget_pct;
	struct budget for_cheap = { all_pct, all_pct, CHEAP_PART * budget_pct };
	struct selection best, cheap = {};
	int ret = select_within(runs, budget_pct, &best, err);

	/* One function on every path can fill the budget, and is blind to the mix of paths. */
	if (!ret)
		select_from(runs, for_cheap, &cheap, err);
	*set = (struct probe_set){ best.functions, best.nr };
	for (size_t i = 0; i < cheap.nr; i++)
		if (!bsearch(&cheap.functions[i], set->functions, best.nr, sizeof(uint32_t),
			     order_u32))
			*array_push(set->functions, set->nr) = cheap.functions[i];
	selection_clear(&cheap);
	return ret;
}

void selection_clear(struct selection *selection)
{
	free(selection->functions);
	*selection = (struct selection){};
}
