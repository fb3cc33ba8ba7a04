// SPDX-License-Identifier: GPL-2.0
#include "analysis/model/api.h"
#include "analysis/watch/prune.h"
#include "analysis/watch/window_model.h"

static void narrow(const struct recording *rec, struct run *run, int probe_set)
{
	struct totals *totals = &run->totals;
	size_t nr = 0;

	run->probe_set = probe_set;
	for (size_t k = 0; k < totals->nr_counts; k++)
		if (run_probed(rec, run, totals->counts[k].function))
			totals->counts[nr++] = totals->counts[k];
	totals->nr_counts = nr;
}

double prune_model_runs(struct recording *rec, double budget_pct)
{
	struct runs runs = runs_of_phase(rec, PHASE_MODEL);
	const struct probe_set *counted = &rec->probe_sets[runs.items[0]->probe_set];
	double overhead_pct;
	struct selection kept;
	struct error err;
	int probe_set;

	window_model_drop_outliers(&runs, counted);
	/* If none was called, any one will do. */
	if (select_within(&runs, budget_pct, &kept, &err))
		probe_set = recording_add_probe_set(rec, counted->functions, 1);
	else
		probe_set = recording_add_probe_set(rec, kept.functions, kept.nr);
	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		if (run->phase == PHASE_MODEL)
			narrow(rec, run, probe_set);

	overhead_pct = kept.overhead_pct;
	selection_clear(&kept);
	runs_clear(&runs);
	return overhead_pct;
}
