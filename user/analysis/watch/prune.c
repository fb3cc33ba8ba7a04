// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/validate.h"
#include "analysis/watch/prune.h"
#include "analysis/watch/window_model.h"
#include "util/alloc.h"

#define OUTLIER_SDS 4

static void drop_outliers(struct runs *runs, const struct probe_set *set)
{
	struct window_model all;
	size_t nr = 0;

	window_model_fit(&all, runs, set);
	for (size_t i = 0; i < runs->nr; i++)
		if (fabs(window_model_residual(&all, runs->items[i], 0).change) <= OUTLIER_SDS * all.noise)
			runs->items[nr++] = runs->items[i];
	runs->nr = nr ?: runs->nr;
	window_model_clear(&all);
}

static struct columns choose(const struct dataset *data, double budget_pct)
{
	struct columns columns = strategy_choose(&(struct strategy){ METHOD_DIVERSE, budget_pct }, data);
	size_t cheapest = 0;

	for (size_t j = 1; j < data->calls.cols; j++)
		if (data->overhead_pct[j] > 0 && (data->overhead_pct[j] < data->overhead_pct[cheapest] ||
						  !data->overhead_pct[cheapest]))
			cheapest = j;
	if (!columns.nr)
		columns_add(&columns, cheapest);
	return columns;
}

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
	uint32_t *kept = xcalloc(counted->nr, sizeof(*kept));
	struct columns columns;
	struct dataset data;
	double overhead_pct;
	int probe_set;

	drop_outliers(&runs, counted);
	dataset_init_functions(&data, &runs, counted->functions, counted->nr);
	columns = choose(&data, budget_pct);
	overhead_pct = columns_overhead_pct(&columns, &data);
	for (size_t k = 0; k < columns.nr; k++)
		kept[k] = data.functions[columns.items[k]];
	probe_set = recording_add_probe_set(rec, kept, columns.nr);
	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		if (run->phase == PHASE_MODEL)
			narrow(rec, run, probe_set);

	free(columns.items);
	dataset_clear(&data);
	free(kept);
	runs_clear(&runs);
	return overhead_pct;
}
