// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "analysis/select.h"
#include "analysis/validate.h"
#include "util/alloc.h"

static size_t cheapest_column(const struct dataset *data)
{
	size_t found = 0;

	for (size_t j = 1; j < data->calls.cols; j++)
		if (data->overhead_pct[j] < data->overhead_pct[found])
			found = j;
	return found;
}

static void select_from(const struct dataset *data, double budget_pct, struct selection *out)
{
	struct strategy strategy = { METHOD_DIVERSE, budget_pct };
	struct columns columns = strategy_choose(&strategy, data);
	struct validation v;

	if (!columns.nr)
		columns_add(&columns, cheapest_column(data));
	out->functions = xcalloc(columns.nr, sizeof(*out->functions));
	for (size_t j = 0; j < data->calls.cols; j++)
		if (columns_have(&columns, j))
			out->functions[out->nr++] = data->functions[j];
	out->overhead_pct = columns_overhead_pct(&columns, data);
	free(columns.items);

	validation_init(&v, data, &strategy);
	out->r2 = v.r2;
	out->residual_pct = v.residual_pct;
	out->explains = v.quality == QUALITY_EXPLAINS;
	out->steady = v.quality == QUALITY_STEADY;
	validation_clear(&v);
}

int select_functions(const struct recording *rec, double budget_pct, struct selection *out,
		     struct error *err)
{
	bool surveyed = recording_count_runs(rec, PHASE_SURVEY);
	struct runs runs = runs_of_phase(rec, surveyed ? PHASE_SURVEY : PHASE_MODEL);
	struct dataset data;
	int ret = 0;

	*out = (struct selection){};
	dataset_init(&data, &runs);
	if (!runs.nr)
		ret = error_set(err, -ENODATA, "there is no timed run to select functions from");
	else if (!data.calls.cols)
		ret = error_set(err, -ENODATA,
				"no function ran, clocks aside; widen the scope or name some with -f");
	else
		select_from(&data, budget_pct, out);
	dataset_clear(&data);
	runs_clear(&runs);
	return ret;
}

void selection_clear(struct selection *selection)
{
	free(selection->functions);
	*selection = (struct selection){};
}
