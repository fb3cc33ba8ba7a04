// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/select.h"
#include "analysis/model/validate.h"
#include "analysis/runs/run_list.h"
#include "math/matrix.h"
#include "math/summary.h"
#include "util/alloc.h"

/* A default budget is raised in such steps until a model explains this much ... */
#define STEP		2
#define GOOD_R2		0.97
/* ... as far as this part of the survey's overhead, if that cuts the error to this part. */
#define MOST_OF_SURVEY	0.2
#define GAIN		0.75

static void take_bare_time(struct run *run, const struct runs *bare)
{
	double *time_s = vector_create(2 * bare->nr), *cpu_s = time_s + bare->nr;
	size_t nr = 0;

	for (size_t i = 0; i < bare->nr; i++) {
		if (!run_same_params(bare->rec, run, bare->items[i]))
			continue;
		time_s[nr] = bare->items[i]->time_s;
		cpu_s[nr++] = bare->items[i]->cpu_s;
	}
	run->time_s = summary_median(time_s, nr);
	run->cpu_s = summary_median(cpu_s, nr);
	run->probe_s = 0;
	/* Else selection would aim at the sum of the sampled costs. */
	run->totals.nr_samples = 0;
	free(time_s);
}

static void take_choice(struct selection *out, const struct dataset *data,
			const struct strategy *strategy, const struct validation *v)
{
	struct columns columns = strategy_choose(strategy, data);

	if (columns.nr) {
		selection_clear(out);
		for (size_t j = 0; j < data->calls.cols; j++)
			if (columns_have(&columns, j))
				*array_push(out->functions, out->nr) = data->functions[j];
		out->overhead_pct = columns_overhead_pct(&columns, data);
		out->r2 = v->r2;
		out->residual_pct = v->residual_pct;
		out->explains = true;
	}
	free(columns.items);
}

/* Where the work is done in short calls, no function that follows it is cheap. */
static void spend_more(const struct runs *survey, double budget_pct, double most_pct,
		       struct selection *out)
{
	struct strategy strategy = { METHOD_STEPWISE, budget_pct };
	struct dataset data;

	dataset_init(&data, survey);
	while (out->r2 < GOOD_R2 && !out->steady && strategy.budget_pct < most_pct) {
		struct validation v;

		strategy.budget_pct = fmin(STEP * strategy.budget_pct, most_pct);
		validation_init(&v, &data, &strategy);
		if (v.quality == QUALITY_EXPLAINS && v.residual_pct < GAIN * out->residual_pct)
			take_choice(out, &data, &strategy, &v);
		validation_clear(&v);
	}
	dataset_clear(&data);
}

int select_by_bare_times(const struct recording *rec, double budget_pct, struct selection *out,
		    struct error *err)
{
	struct runs bare = runs_of_phase(rec, PHASE_BARE);
	struct recording view = *rec;
	double probe_s = 0, busy_s = 0;
	struct runs survey;
	int ret;

	view.runs = xcalloc(rec->nr_runs, sizeof(*view.runs));
	for (size_t i = 0; i < rec->nr_runs; i++) {
		view.runs[i] = rec->runs[i];
		if (view.runs[i].phase == PHASE_SURVEY)
			take_bare_time(&view.runs[i], &bare);
	}
	survey = runs_of_phase(&view, PHASE_SURVEY);
	for (size_t i = 0; i < survey.nr; i++) {
		probe_s += rec->runs[survey.items[i] - view.runs].probe_s;
		busy_s += run_net_busy_s(survey.items[i]);
	}

	ret = select_functions(&view, budget_pct, out, err);
	if (!ret && !facts_get(&rec->recipe.options, "budget"))
		spend_more(&survey, budget_pct, MOST_OF_SURVEY * 100 * probe_s / busy_s, out);
	runs_clear(&survey);
	free(view.runs);
	runs_clear(&bare);
	return ret;
}
