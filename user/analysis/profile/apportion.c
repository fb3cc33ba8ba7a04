// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/profile/apportion.h"
#include "analysis/profile/places.h"
#include "analysis/profile/shares.h"
#include "math/api.h"
#include "util/api.h"

/* One run says nothing of how a time scatters. */
#define MIN_TIMED_RUNS 2

/* What all the runs have in common. */
struct basis {
	const struct runs *runs;
	struct runs timing;
	struct runs profile;
	struct frame_link *links;
	double *calls;		/* in a mean run */
	double *share;		/* of a run's CPU time, callees included */
	bool *by_stacks;	/* its CPU time, though it may have been timed */
	double bare_share;
};

/* What one run is given. */
struct costs {
	const struct run *timing;	/* or NULL */
	struct shares shares;
	double *calls;		/* a profile run's work was not counted, so those of a mean run like it */
	double share_ns;	/* for a share of 1; NAN if it has no profile run */
};

static struct sample unmeasured_call(uint32_t function)
{
	struct sample sample = { .function = function, .weight = 1, .weight_sq = 1 };

	for (enum quantity q = 0; q < NR_QUANTITIES; q++)
		sample.self[q] = sample.inclusive[q] = (struct moments){ NAN, NAN };
	return sample;
}

/*
 * A callee's calls are split among its callers as its time is. One run may have no sample
 * of an edge, so the split holds only in the mean of them.
 */
static double edge_calls(const struct basis *basis, const struct edge *edge, double nr_runs)
{
	double part = edge->cpu_ns / nr_runs / basis->share[edge->callee];

	return part * basis->calls[edge->callee] / basis->calls[edge->caller];
}

static void add_stack_edges(struct totals *totals, const struct basis *basis,
			    const struct costs *costs, uint32_t caller)
{
	const struct totals shares = { .edges = costs->shares.edges,
				       .nr_edges = costs->shares.nr_edges };
	size_t nr;

	for (const struct edge *e = totals_edges(&shares, caller, &nr); nr--; e++)
		if (e->cpu_ns > 0)
			*array_push(totals->edges, totals->nr_edges) = (struct edge){
				caller, e->callee, edge_calls(basis, e, costs->shares.nr_runs),
				costs->share_ns * e->cpu_ns / costs->calls[caller], NAN, NAN,
			};
}

static void add_function(struct totals *totals, const struct basis *basis,
			 const struct costs *costs, uint32_t f)
{
	const struct sample *timed = costs->timing ? totals_sample(&costs->timing->totals, f) :
				NULL;
	struct sample sample = timed ? *timed : unmeasured_call(f);
	double scale = sample.weight * costs->share_ns / costs->calls[f];
	size_t nr;

	if (basis->by_stacks[f] ? !isfinite(scale) : !timed)
		return;
	if (basis->by_stacks[f]) {
		sample.samples = 0;
		sample.stack_samples = costs->shares.self[f] / costs->shares.nr_runs *
				       costs->shares.nr_samples;
		sample.self[Q_CPU_NS] = (struct moments){ scale * costs->shares.self[f], NAN };
		sample.inclusive[Q_CPU_NS] = (struct moments){ scale * costs->shares.inclusive[f],
							       NAN };
	}
	*array_push(totals->samples, totals->nr_samples) = sample;
	if (!timed)
		return add_stack_edges(totals, basis, costs, f);
	for (const struct edge *e = totals_edges(&costs->timing->totals, f, &nr); nr--; e++)
		*array_push(totals->edges, totals->nr_edges) = *e;
}

/* Those of @runs that have the boot and the parameters of @run. */
static struct runs runs_beside(const struct runs *runs, const struct run *run)
{
	struct runs like = runs_like(runs, run);
	size_t nr = 0;

	for (size_t i = 0; i < like.nr; i++)
		if (like.items[i]->boot == run->boot)
			like.items[nr++] = like.items[i];
	like.nr = nr;
	return like;
}

/* Runs that are alike take the timing and profile runs that are like them in turn. */
static void apportion(struct run *copy, const struct basis *basis, const struct run *run)
{
	struct runs like = runs_beside(basis->runs, run);
	struct runs profile = runs_beside(&basis->profile, run);
	struct runs timing = runs_beside(&basis->timing, run);
	struct costs costs = { .calls = runs_mean_calls(&like) };
	size_t turn = 0;

	while (like.items[turn] != run)
		turn++;
	costs.timing = run->totals.nr_samples ? run : turn < timing.nr ? timing.items[turn] : NULL;
	shares_init(&costs.shares, basis->links, &profile, turn, like.nr);
	costs.share_ns = 1e9 * basis->bare_share * runs_net_cpu_s(&like) / costs.shares.nr_runs;

	*copy = *run;
	copy->totals = (struct totals){
		.cpu = run->totals.cpu, .counts = run->totals.counts, .nr_counts = run->totals.nr_counts,
	};
	copy->sampled = costs.timing;
	copy->nr_events = costs.timing ? costs.timing->nr_events : 0;
	memcpy(copy->events, (costs.timing ?: run)->events, sizeof(copy->events));
	for (uint32_t f = 0; f < like.rec->nr_functions; f++)
		if (basis->calls[f])
			add_function(&copy->totals, basis, &costs, f);

	shares_clear(&costs.shares);
	free(costs.calls);
	runs_clear(&timing);
	runs_clear(&profile);
	runs_clear(&like);
}

/* For each function of @rec, whether too few runs timed it; for free(). */
static bool *find_untimed(const struct recording *rec)
{
	struct runs runs = runs_choose(rec, FOR_CALLS, run_has_samples, NULL);
	size_t *nr = xcalloc(rec->nr_functions + 1, sizeof(*nr));
	bool *untimed = xcalloc(rec->nr_functions + 1, sizeof(*untimed));

	for (size_t i = 0; i < runs.nr; i++) {
		const struct totals *totals = &runs.items[i]->totals;

		for (size_t k = 0; k < totals->nr_samples; k++)
			nr[totals->samples[k].function]++;
	}
	for (size_t f = 0; f < rec->nr_functions; f++)
		untimed[f] = !nr[f] || (nr[f] < MIN_TIMED_RUNS && nr[f] < runs.nr);
	free(nr);
	runs_clear(&runs);
	return untimed;
}

/* The stacks miss a function that ends in a tail call, and its timed calls do not. For free(). */
static double *find_shares(const struct basis *basis)
{
	size_t nr = basis->runs->rec->nr_functions;
	double *share = vector_create(nr), *weight = vector_create(nr);
	double run_ns = 1e9 * basis->bare_share * runs_net_cpu_s(basis->runs);
	struct shares all;

	shares_init(&all, basis->links, &basis->profile, 0, 1);
	for (size_t i = 0; i < basis->timing.nr; i++) {
		const struct totals *totals = &basis->timing.items[i]->totals;

		for (const struct sample *s = totals->samples; s < totals->samples + totals->nr_samples; s++) {
			share[s->function] += s->inclusive[Q_CPU_NS].sum * basis->calls[s->function] / run_ns;
			weight[s->function] += s->weight;
		}
	}
	for (size_t f = 0; f < nr; f++)
		share[f] = fmax(all.inclusive[f] / all.nr_runs,
				basis->by_stacks[f] ? 0 : share[f] / weight[f]);
	shares_clear(&all);
	free(weight);
	return share;
}

bool has_timed_calls(const struct recording *rec)
{
	return phase_choose(rec, rec, FOR_CALLS, MIN_TIMED_RUNS, run_has_samples,
			    NULL) != NR_PHASES;
}

static void apportion_all(struct runs *runs, bool only_stacks)
{
	const struct recording *rec = runs->rec;
	struct basis basis = {
		.runs = runs,
		.timing = runs_where(rec, PHASE_TIMING, run_has_samples, NULL),
		.profile = places_runs(rec),
		.calls = runs_mean_calls(runs),
		.by_stacks = find_untimed(rec),
		.bare_share = runs_bare_share(runs),
	};

	if (!places_are_of_time(places_event(&basis.profile)))
		basis.profile.nr = 0;
	for (size_t f = 0; f < rec->nr_functions; f++)
		basis.by_stacks[f] = basis.profile.nr && (basis.by_stacks[f] || only_stacks);
	basis.links = shares_link_frames(rec, basis.calls);
	basis.share = find_shares(&basis);

	runs->copies = xcalloc(runs->nr + 1, sizeof(*runs->copies));
	for (size_t i = 0; i < runs->nr; i++)
		apportion(&runs->copies[i], &basis, runs->items[i]);
	for (size_t i = 0; i < runs->nr; i++)
		runs->items[i] = &runs->copies[i];
	runs->nr_apportioned = runs->nr;

	free(basis.links);
	free(basis.share);
	free(basis.by_stacks);
	free(basis.calls);
	runs_clear(&basis.profile);
	runs_clear(&basis.timing);
}

void apportion_costs(struct runs *runs, bool only_stacks)
{
	if (recording_count_runs(runs->rec, PHASE_TIMING) ||
	    recording_count_runs(runs->rec, PHASE_PROFILE))
		apportion_all(runs, only_stacks);
}

struct runs runs_with_costs(const struct recording *rec, const struct recording *other)
{
	struct runs runs = runs_choose(rec, FOR_CALLS, NULL, NULL);

	if (runs.phase == PHASE_SURVEY && recording_count_runs(rec, PHASE_TIMING))
		apportion_costs(&runs, other && !has_timed_calls(other));
	return runs;
}
