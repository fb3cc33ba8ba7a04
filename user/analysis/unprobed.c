// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "analysis/runs.h"
#include "analysis/unprobed.h"
#include "math/matrix.h"
#include "math/summary.h"
#include "util/alloc.h"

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

int unprobed_select(const struct recording *rec, double budget_pct, struct selection *out,
		    struct error *err)
{
	struct runs bare = runs_of_phase(rec, PHASE_BARE);
	struct recording view = *rec;
	int ret;

	view.runs = xcalloc(rec->nr_runs, sizeof(*view.runs));
	for (size_t i = 0; i < rec->nr_runs; i++) {
		view.runs[i] = rec->runs[i];
		if (view.runs[i].phase == PHASE_SURVEY)
			take_bare_time(&view.runs[i], &bare);
	}
	ret = select_functions(&view, budget_pct, out, err);
	free(view.runs);
	runs_clear(&bare);
	return ret;
}
