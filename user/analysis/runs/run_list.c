// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/runs/run_list.h"
#include "math/api.h"
#include "util/api.h"

/* A calibration that is a little high must not leave a time of nothing. */
#define MAX_PROBE_SHARE 0.95

/* The best first, up to NR_PHASES. */
static const enum phase preferences[][NR_PHASES + 1] = {
	[FOR_CALLS]  = { PHASE_SURVEY, PHASE_TIMING, PHASE_MODEL, PHASE_SUSPECTS, PHASE_DILATION,
			 NR_PHASES },
	[FOR_TIMES]  = { PHASE_MODEL, PHASE_SURVEY, NR_PHASES },
	[FOR_SCORES] = { PHASE_BARE, PHASE_MODEL, PHASE_SURVEY, NR_PHASES },
	[FOR_SCHED]  = { PHASE_MODEL, PHASE_BARE, PHASE_SUSPECTS, PHASE_SURVEY, PHASE_DILATION,
			 NR_PHASES },
};

bool run_is_timed(const struct run *run, const void *arg __attribute__((unused)))
{
	return run->time_s > 0 && isfinite(run->time_s);
}

bool run_has_samples(const struct run *run, const void *arg)
{
	return run->totals.nr_samples && run_is_timed(run, arg);
}

bool run_has_metric(const struct run *run, const void *metric)
{
	return !isnan(run_metric(run, *(const int *)metric));
}

static struct runs create(const struct recording *rec, enum phase phase, size_t most)
{
	return (struct runs){ rec, xcalloc(most + 1, sizeof(void *)), .phase = phase };
}

struct runs runs_where(const struct recording *rec, enum phase phase, run_test *test,
		       const void *arg)
{
	struct runs runs = create(rec, phase, rec->nr_runs);

	for (size_t i = 0; i < rec->nr_runs; i++)
		if (rec->runs[i].phase == phase && (!test || test(&rec->runs[i], arg)))
			runs.items[runs.nr++] = &rec->runs[i];
	return runs;
}

static size_t count(const struct recording *rec, enum phase phase, run_test *test, const void *arg)
{
	struct runs runs = runs_where(rec, phase, test, arg);

	free(runs.items);
	return runs.nr;
}

enum phase phase_choose(const struct recording *a, const struct recording *b, enum purpose use,
			size_t least, run_test *test, const void *arg)
{
	const enum phase *phase = preferences[use];

	while (*phase != NR_PHASES &&
	       (count(a, *phase, test, arg) < least || count(b, *phase, test, arg) < least))
		phase++;
	return *phase;
}

struct runs runs_choose(const struct recording *rec, enum purpose use, run_test *test,
			const void *arg)
{
	return runs_where(rec, phase_choose(rec, rec, use, 1, test, arg), test, arg);
}

struct runs runs_of_phase(const struct recording *rec, enum phase phase)
{
	return runs_where(rec, phase, run_is_timed, NULL);
}

struct runs runs_slowed(const struct recording *rec)
{
	return runs_of_phase(rec, recording_count_runs(rec, PHASE_DILATION) ? PHASE_DILATION :
			     PHASE_TIMING);
}

static bool same_params(const struct recording *rec, const struct run *a, const struct run *b)
{
	for (size_t k = 0; a->params && b->params && k < rec->param_names.nr; k++)
		if (strcmp(a->params[k] ?: "", b->params[k] ?: "") != 0)
			return false;
	return true;
}

struct runs runs_like(const struct runs *runs, const struct run *run)
{
	struct runs like = create(runs->rec, runs->phase, runs->nr);

	for (size_t i = 0; i < runs->nr; i++)
		if (same_params(runs->rec, runs->items[i], run))
			like.items[like.nr++] = runs->items[i];
	return like;
}

struct runs runs_known(const struct runs *runs, const double *values)
{
	struct runs known = create(runs->rec, runs->phase, runs->nr);

	for (size_t i = 0; i < runs->nr; i++)
		if (!isnan(values[i]))
			known.items[known.nr++] = runs->items[i];
	return known;
}

void runs_clear(struct runs *runs)
{
	for (size_t i = 0; i < runs->nr_apportioned; i++) {
		free(runs->copies[i].totals.samples);
		free(runs->copies[i].totals.edges);
	}
	free(runs->items);
	free(runs->copies);
	*runs = (struct runs){};
}

double runs_mean(const struct runs *runs, double (*figure)(const struct run *run))
{
	double sum = 0;

	for (size_t i = 0; i < runs->nr; i++)
		sum += figure(runs->items[i]);
	return sum / (double)runs->nr;
}

double *runs_calls(const struct runs *runs, uint32_t function)
{
	double *calls = vector_create(runs->nr);

	for (size_t i = 0; i < runs->nr; i++)
		calls[i] = run_calls(runs->rec, runs->items[i], function);
	return calls;
}

double *runs_self_ns(const struct runs *runs, uint32_t function)
{
	double *self_ns = vector_create(runs->nr);

	for (size_t i = 0; i < runs->nr; i++) {
		const struct sample *s = totals_sample(&runs->items[i]->totals, function);
		double ns = s ? s->self[Q_CPU_NS].sum / s->weight : NAN;

		self_ns[i] = isfinite(ns) ? ns : NAN;
	}
	return self_ns;
}

size_t *runs_probing(const struct runs *runs)
{
	const struct recording *rec = runs->rec;
	size_t *probing = xcalloc(rec->nr_functions + 1, sizeof(*probing));
	size_t *uses = xcalloc(rec->nr_probe_sets + 1, sizeof(*uses));

	for (size_t i = 0; i < runs->nr; i++)
		if (runs->items[i]->probe_set >= 0)
			uses[runs->items[i]->probe_set]++;
	for (size_t s = 0; s < rec->nr_probe_sets; s++)
		for (size_t k = 0; uses[s] && k < rec->probe_sets[s].nr; k++)
			probing[rec->probe_sets[s].functions[k]] += uses[s];
	free(uses);
	return probing;
}

bool *runs_probed(const struct runs *runs)
{
	bool *probed = xcalloc(runs->rec->nr_functions + 1, sizeof(*probed));
	size_t *probing = runs_probing(runs);

	for (size_t f = 0; f < runs->rec->nr_functions; f++)
		probed[f] = runs->nr && probing[f] == runs->nr;
	free(probing);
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

size_t runs_of_boot(const struct runs *runs, const double *y, size_t boot, double *values)
{
	size_t nr = 0;

	for (size_t i = 0; i < runs->nr; i++)
		if (runs->items[i]->boot == boot && !isnan(y[i]))
			values[nr++] = y[i];
	return nr;
}

const char *run_param(const struct recording *rec, const struct run *run, const char *name)
{
	int at = strlist_find(&rec->param_names, name);

	return at >= 0 && run->params ? run->params[at] : NULL;
}

char *run_setting(const struct recording *rec, const struct run *run, const struct strlist *names)
{
	struct strlist values = {};
	char *setting;

	for (size_t k = 0; k < names->nr; k++)
		strlist_add(&values, run_param(rec, run, names->items[k]) ?: "");
	setting = strlist_join(&values, "\n");
	strlist_clear(&values);
	return setting;
}

double run_metric(const struct run *run, int metric)
{
	double value = metric >= 0 && run->metrics ? run->metrics[metric] : NAN;

	return isfinite(value) ? value : NAN;
}

double run_time_s(const struct run *run)
{
	return run->time_s;
}

double run_cpu_s(const struct run *run)
{
	return run->cpu_s;
}

double run_probe_s(const struct run *run)
{
	return run->probe_s;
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

double run_net_cpu_s(const struct run *run)
{
	return run->cpu_s - fmin(fmax(run->probe_s, 0), MAX_PROBE_SHARE * run->cpu_s);
}

double runs_net_cpu_s(const struct runs *runs)
{
	double sum = 0, nr = 0;

	for (size_t i = 0; i < runs->nr; i++) {
		if (isnan(runs->items[i]->cpu_s))
			continue;
		sum += run_net_cpu_s(runs->items[i]);
		nr++;
	}
	return sum / nr;
}

/* The bare runs' busy time, as a part of the net time of those of @runs that they repeat. */
static double bare_share(const struct runs *runs)
{
	struct runs bare = runs_of_phase(runs->rec, PHASE_BARE);
	double bare_s = 0, net_s = 0;

	for (size_t b = 0; b < bare.nr; b++) {
		struct runs like = runs_like(runs, bare.items[b]);

		if (like.nr) {
			bare_s += run_net_busy_s(bare.items[b]);
			net_s += runs_mean(&like, run_net_busy_s);
		}
		runs_clear(&like);
	}
	runs_clear(&bare);
	/* In a benchmark of fixed duration, a bare run is longer only since it does more. */
	return bare_s < net_s ? bare_s / net_s : 1;
}

double runs_bare_share(const struct runs *runs)
{
	bool heavy = runs->nr && (runs->phase == PHASE_SURVEY || runs->items[0]->sampled);

	return heavy ? bare_share(runs) : 1;
}
