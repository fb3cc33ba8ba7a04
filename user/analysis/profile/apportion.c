// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/profile/apportion.h"
#include "analysis/profile/places.h"
#include "analysis/profile/shares.h"
#include "util/api.h"

static struct sample sample_of_one_call(uint32_t function, double self_ns, double inclusive_ns)
{
	struct sample sample = { .function = function, .samples = 1, .weight = 1, .weight_sq = 1 };

	for (enum quantity q = 0; q < NR_QUANTITIES; q++) {
		sample.self[q] = (struct moments){ q == Q_CPU_NS ? self_ns : NAN, NAN };
		sample.inclusive[q] = (struct moments){ q == Q_CPU_NS ? inclusive_ns : NAN, NAN };
	}
	return sample;
}

/* What all the survey runs of a recording have in common. */
struct basis {
	struct runs survey;
	struct runs profile;
	struct frame_link *links;
	const struct shares *all;	/* of every profile run */
	double *calls;		/* in a mean survey run */
	double bare_share;
};

/*
 * A callee's calls are split among its callers as its time is. One run may have no sample
 * of an edge, so the split holds only in the mean of them.
 */
static double edge_calls(const struct basis *basis, const struct edge *edge, double nr_runs)
{
	double part = edge->cpu_ns / nr_runs / (basis->all->inclusive[edge->callee] / basis->all->nr_runs);

	return part * basis->calls[edge->callee] / basis->calls[edge->caller];
}

/* A profile run's work was not counted, so take that of a mean run with its parameters. */
static void set_costs(struct totals *totals, const struct basis *basis,
		      const struct shares *shares, const struct runs *like)
{
	double run_ns = 1e9 * basis->bare_share * runs_net_cpu_s(like) / shares->nr_runs;
	double *calls = runs_mean_calls(like);

	for (uint32_t f = 0; f < like->rec->nr_functions; f++)
		if (calls[f])
			*array_push(totals->samples, totals->nr_samples) =
				sample_of_one_call(f, run_ns * shares->self[f] / calls[f],
						   run_ns * shares->inclusive[f] / calls[f]);

	for (const struct edge *e = shares->edges; e < shares->edges + shares->nr_edges; e++)
		if (calls[e->caller] && e->cpu_ns > 0)
			*array_push(totals->edges, totals->nr_edges) = (struct edge){
				e->caller, e->callee, edge_calls(basis, e, shares->nr_runs),
				run_ns * e->cpu_ns / calls[e->caller], NAN, NAN,
			};
	free(calls);
}

/* The survey runs with equal parameters take the profile runs with those in turn. */
static void apportion(struct run *copy, const struct basis *basis, const struct run *run)
{
	struct runs like = runs_like(&basis->survey, run), ours = runs_like(&basis->profile, run);
	struct shares shares;
	size_t turn = 0;

	*copy = *run;
	copy->nr_events = 0;
	copy->totals = (struct totals){
		.cpu = run->totals.cpu, .counts = run->totals.counts, .nr_counts = run->totals.nr_counts,
	};
	while (like.items[turn] != run)
		turn++;
	shares_init(&shares, basis->links, &ours, turn, like.nr);
	if (shares.nr_runs && runs_net_cpu_s(&like) > 0)
		set_costs(&copy->totals, basis, &shares, &like);
	shares_clear(&shares);
	runs_clear(&ours);
	runs_clear(&like);
}

struct runs apportion_survey(const struct recording *rec)
{
	struct basis basis = { .survey = runs_of_phase(rec, PHASE_SURVEY), .profile = places_runs(rec) };
	struct runs *survey = &basis.survey;
	struct shares all;

	basis.calls = runs_mean_calls(survey);
	basis.bare_share = runs_bare_share(survey);
	basis.links = shares_link_frames(rec, basis.calls);
	shares_init(&all, basis.links, &basis.profile, 0, 1);
	basis.all = &all;

	survey->copies = xcalloc(survey->nr + 1, sizeof(*survey->copies));
	for (size_t i = 0; i < survey->nr; i++)
		apportion(&survey->copies[i], &basis, survey->items[i]);
	for (size_t i = 0; i < survey->nr; i++)
		survey->items[i] = &survey->copies[i];
	survey->nr_apportioned = survey->nr;

	shares_clear(&all);
	free(basis.links);
	free(basis.calls);
	runs_clear(&basis.profile);
	return *survey;
}
