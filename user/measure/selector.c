// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/api.h"
#include "analysis/runs/api.h"
#include "collect/module/api.h"
#include "measure/selector.h"

/* At each of about ten looks. */
#define FALSE_ALARMS 0.005
#define MAX_TRIES 3
/* Of the budget: the next selection aims for this, since functions differ in their true cost. */
#define AIM 0.8

static void adopt(struct recorder *recorder, struct selection *selection, struct probe_set *model)
{
	free(model->functions);
	*model = (struct probe_set){ selection->functions, selection->nr };
	selection->functions = NULL;
	recorder->selected.overhead_pct = selection->overhead_pct;
	recorder->selected.nr_runs = recorder->rec->nr_runs;
	recorder->selected.tries++;
}

int selector_select(void *data, struct probe_set *model, struct error *err)
{
	struct recorder *recorder = data;
	struct recording *rec = recorder->rec;
	struct selection selection;
	int time_driven, ret;

	meter_detach(&recorder->meter);
	time_driven = time_driven_mark(rec, recorder->applications ? NULL : &rec->notes);
	ret = (recorder->applications ? select_by_bare_times : select_functions)
		(rec, recorder->settings.budget_pct, &selection, err);
	if (ret)
		return ret;

	recorder->request.ui->selected(&selection, (size_t)time_driven);
	recorder->selected.allowed_pct = selection.allowed_pct;
	adopt(recorder, &selection, model);
	selection_clear(&selection);
	return 0;
}

/* Returns whether there is a cheaper one. */
static bool select_cheaper(struct recorder *recorder, double measured_pct, struct selection *out)
{
	const struct selected *now = &recorder->selected;
	struct runs survey = runs_of_phase(recorder->rec, PHASE_SURVEY);
	struct error ignored;
	int ret;

	if (recorder->applications)
		runs_use_bare_times(&survey);
	ret = select_within(&survey, AIM * now->allowed_pct * now->overhead_pct / measured_pct, out,
			    &ignored);
	runs_clear(&survey);
	return !ret && out->overhead_pct < now->overhead_pct;
}

/* Runs with other probes cannot be pooled with those to come, nor be repeated by --like. */
static void drop_model_runs(struct recorder *recorder)
{
	struct recording *rec = recorder->rec;

	meter_detach(&recorder->meter);
	for (; rec->nr_runs > recorder->selected.nr_runs; recorder->saved--)
		meter_drop_run(rec);
	if (recorder->store)
		store_rewind(recorder->store, rec->nr_runs, rec->nr_boots);
	campaign_restart_stage(&recorder->campaign);
}

/* A budget that was typed goes before the default limit on the time. */
static bool has_time_to_restart(const struct recorder *recorder)
{
	struct campaign campaign = recorder->campaign;

	campaign.short_by_default &= !facts_get(&recorder->recipe.options, "budget");
	return campaign_has_time_to_restart(&campaign, recorder->selected.nr_runs);
}

void selector_keep_to_budget(struct recorder *recorder)
{
	struct selected *selected = &recorder->selected;
	struct selection cheaper = {};
	struct estimate pct;
	bool in_time;

	if (!selected->allowed_pct)
		return;
	pct = estimate_percent(estimate_with_tail(overhead_measure(recorder->rec, PHASE_MODEL),
						  FALSE_ALARMS));
	if (!(pct.low > selected->allowed_pct))
		return;

	in_time = has_time_to_restart(recorder);
	if (in_time && selected->tries < MAX_TRIES && select_cheaper(recorder, pct.value, &cheaper)) {
		caveat_add(recorder->rec,
			   "Against the bare runs, counting %zu functions cost %.1f%% and not %.1f%%, so %zu cheaper ones were selected.",
			   recorder->campaign.model.nr, pct.value, selected->overhead_pct, cheaper.nr);
		drop_model_runs(recorder);
		adopt(recorder, &cheaper, &recorder->campaign.model);
	} else {
		caveat_add(recorder->rec,
			   "Against the bare runs the model's probes cost %.1f%%, which is over the budget, and %s.",
			   pct.value, in_time ? "no cheaper ones were found" :
						"there was no time to try cheaper ones");
		selected->allowed_pct = 0;
	}
	selection_clear(&cheaper);
}
