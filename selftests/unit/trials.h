/* SPDX-License-Identifier: GPL-2.0 */
/* Recordings of the simulated kernel with a planted change, on a noisy machine. */
#ifndef FNCOST_UNIT_TRIALS_H
#define FNCOST_UNIT_TRIALS_H

#include "analysis/compare.h"
#include "analysis/runs/time_driven.h"
#include "simulated.h"

struct plant {
	double cost;		/* NEW's factors; 0 stands for 1 */
	double volume;
	double drift;		/* the sd of a boot's cost */
	double skew;		/* the mean of an exponential delay, as a share of a run */
	double outliers;	/* the share of the runs, on both sides, that take 10% to 60% longer */
	double duration_s;
	int boots, new_boots;	/* NEW has as many as BASE unless this says otherwise */
	int runs, bare_runs, stalls;
	bool calm;		/* the work varies little enough for the total to be shown unchanged */
	bool curved;		/* in a sweep, a call costs more in a longer run */
	bool sweep, dilated, intervals, uncounted;
};

static struct rng rng;

static inline struct sim *boot_sim(const struct plant *p, bool new, struct recording **rec)
{
	double cost = (new && p->cost ? p->cost : 1) * exp(p->drift * rng_normal(&rng));
	struct sim *sim = sim_create(0);
	char id[16];

	sim->work *= new && p->volume ? p->volume : 1;
	sim->sweep = p->sweep;
	sim->duration_s = p->duration_s;
	/* Raw times scatter by 8%, with a skew, as hackbench's do. */
	sim_find(sim, "refill")->self_ns = 24000;
	if (p->calm)
		sim_find(sim, "refill")->scatter = sim_find(sim, "schedule")->scatter = 0.07;
	if (p->uncounted)
		sim_find(sim, "refill")->scatter = sim_find(sim, "schedule")->scatter = 0;
	for (int f = 0; f < sim->nr_functions; f++)
		sim->functions[f].self_ns *= cost;
	if (*rec) {
		snprintf(id, sizeof(id), "%zu", (*rec)->nr_boots);
		recording_add_boot(*rec, id);
	} else {
		*rec = sim_recording(sim);
		(*rec)->same_inputs = !p->intervals;
		(*rec)->target = p->intervals ? TARGET_CPU : TARGET_WALL;
	}
	return sim;
}

static inline void add_run(const struct plant *p, const struct sim *sim, struct recording *rec,
			   enum phase phase)
{
	struct strlist names = {};
	struct run *run;

	if (!p->uncounted)
		strlist_split(&names, "send refill wake schedule", ' ');
	sim_record(sim, rec, phase, 1, &names, &rng);
	strlist_clear(&names);
	run = &rec->runs[rec->nr_runs - 1];
	if (p->curved)
		run->time_s *= strtod(run->params[0], NULL);
	if (p->skew)
		run->time_s *= 1 - p->skew * log(rng_uniform(&rng));
	if (p->outliers && rng_uniform(&rng) < p->outliers)
		run->time_s *= 1.1 + 0.5 * rng_uniform(&rng);
}

static inline struct recording *record(const struct plant *p, bool new)
{
	int boots = new && p->new_boots ? p->new_boots : p->boots ?: 1;
	struct recording *rec = NULL;

	for (int boot = 0; boot < boots; boot++) {
		struct sim *sim = boot_sim(p, new, &rec);

		for (sim->turn = 0; sim->turn < (p->runs ?: 30); sim->turn++)
			add_run(p, sim, rec, PHASE_MODEL);
		for (sim->turn = 0; sim->turn < p->bare_runs; sim->turn++)
			add_run(p, sim, rec, PHASE_BARE);
		sim->turn = 0;
		sim_record(sim, rec, PHASE_SURVEY, p->dilated ? 10 : 0, NULL, &rng);
		sim_record(sim, rec, PHASE_DILATION, p->dilated ? 4 : 0, NULL, &rng);
		free(sim);
	}
	for (int i = 0; new && i < p->stalls; i++)
		rec->runs[i].time_s *= 1.5;
	if (p->dilated)
		time_driven_mark(rec, NULL);
	return rec;
}

/* Give the runs a metric: @median, times a log-normal noise of sd @scatter. */
static inline size_t add_metric(struct recording *rec, const char *spelling, double median,
				double scatter)
{
	struct metric traits;
	char *name = metric_parse(spelling, &traits);
	size_t at = metric_add(rec, name, &traits);

	for (struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		run->metrics = run->metrics ?: xcalloc(at + 1, sizeof(*run->metrics));
		run->metrics[at] = median * exp(scatter * rng_normal(&rng));
	}
	free(name);
	return at;
}

#endif
