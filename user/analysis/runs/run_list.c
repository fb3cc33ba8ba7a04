// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/runs/run_list.h"
#include "math/matrix.h"
#include "util/alloc.h"

/* A calibration that is a little high must not leave a time of nothing. */
#define MAX_PROBE_SHARE 0.95

struct runs runs_of_phase(const struct recording *rec, enum phase phase)
{
	struct runs runs = { rec, xcalloc(rec->nr_runs + 1, sizeof(void *)), 0 };

	for (size_t i = 0; i < rec->nr_runs; i++) {
		const struct run *run = &rec->runs[i];

		if (run->phase == phase && run->time_s > 0 && isfinite(run->time_s))
			runs.items[runs.nr++] = run;
	}
	return runs;
}

void runs_clear(struct runs *runs)
{
	free(runs->items);
	*runs = (struct runs){};
}

double *runs_calls(const struct runs *runs, uint32_t function)
{
	double *calls = vector_create(runs->nr);

	for (size_t i = 0; i < runs->nr; i++)
		calls[i] = run_calls(runs->rec, runs->items[i], function);
	return calls;
}

bool *runs_probed(const struct runs *runs)
{
	const struct recording *rec = runs->rec;
	bool *probed = xcalloc(rec->nr_functions + 1, sizeof(*probed));
	size_t *seen = xcalloc(rec->nr_functions + 1, sizeof(*seen));
	size_t *uses = xcalloc(rec->nr_probe_sets + 1, sizeof(*uses));

	for (size_t i = 0; i < runs->nr; i++)
		if (runs->items[i]->probe_set >= 0)
			uses[runs->items[i]->probe_set]++;
	for (size_t s = 0; s < rec->nr_probe_sets; s++)
		for (size_t k = 0; uses[s] && k < rec->probe_sets[s].nr; k++)
			seen[rec->probe_sets[s].functions[k]] += uses[s];
	for (size_t f = 0; f < rec->nr_functions; f++)
		probed[f] = runs->nr && seen[f] == runs->nr;
	free(uses);
	free(seen);
	return probed;
}

double *runs_mean_calls(const struct runs *runs)
{
	double *mean = vector_create(runs->rec->nr_functions);

	for (size_t i = 0; i < runs->nr; i++) {
		const struct totals *totals = &runs->items[i]->totals;

		for (size_t k = 0; k < totals->nr_counts; k++)
			mean[totals->counts[k].function] += totals->counts[k].calls;
	}
	for (size_t f = 0; runs->nr && f < runs->rec->nr_functions; f++)
		mean[f] /= (double)runs->nr;
	return mean;
}

const char *run_param(const struct recording *rec, const struct run *run, const char *name)
{
	int at = strlist_find(&rec->param_names, name);

	return at >= 0 && run->params ? run->params[at] : NULL;
}

bool run_same_params(const struct recording *rec, const struct run *a, const struct run *b)
{
	for (size_t k = 0; a->params && b->params && k < rec->param_names.nr; k++)
		if (strcmp(a->params[k] ?: "", b->params[k] ?: "") != 0)
			return false;
	return true;
}

static double net_share(const struct run *run)
{
	double share = run_probe_share(run);

	return share > 0 ? 1 - fmin(share, MAX_PROBE_SHARE) : 1;
}

double run_net_time_s(const struct run *run)
{
	return run->time_s * net_share(run);
}

double run_net_busy_s(const struct run *run)
{
	return fmax(run->time_s, run->cpu_s) * net_share(run);
}

/* The bare runs' busy time, as a part of the net time of those of @runs that they repeat. */
static double bare_share(const struct runs *runs)
{
	struct runs bare = runs_of_phase(runs->rec, PHASE_BARE);
	double bare_s = 0, net_s = 0;

	for (size_t b = 0; b < bare.nr; b++) {
		double sum_s = 0, nr = 0;

		for (size_t i = 0; i < runs->nr; i++) {
			if (!run_same_params(runs->rec, runs->items[i], bare.items[b]))
				continue;
			sum_s += run_net_busy_s(runs->items[i]);
			nr++;
		}
		if (nr > 0) {
			bare_s += run_net_busy_s(bare.items[b]);
			net_s += sum_s / nr;
		}
	}
	runs_clear(&bare);
	/* In a benchmark of fixed duration, a bare run is longer only since it does more. */
	return bare_s < net_s ? bare_s / net_s : 1;
}

double runs_bare_share(const struct runs *runs)
{
	bool heavy = runs->nr && (runs->items[0]->phase == PHASE_SURVEY || runs->items[0]->sampled);

	return heavy ? bare_share(runs) : 1;
}
