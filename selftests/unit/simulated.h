/* SPDX-License-Identifier: GPL-2.0 */
/* A made-up kernel whose every cost is known, and recordings of it. */
#ifndef FNCOST_SELFTESTS_SIMULATED_H
#define FNCOST_SELFTESTS_SIMULATED_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "math/rng.h"
#include "recording/recording.h"
#include "util/alloc.h"

#define SIM_MAX 512
#define SIM_PROBE_NS 50
#define SIM_TICK_S 0.004

struct sim_function {
	char name[48];
	unsigned int flags;
	double self_ns;
	double sleep_ns;
	double bytes;		/* that a call returns */
	double slower;		/* the part of its time that is stalls, and no instructions */
	double scatter;		/* the sd of the log of its calls, from run to run */
	bool absent;		/* from this build */
};

struct sim_call {
	int caller, callee;	/* a caller of -1 is the workload */
	double rate;		/* for each call of the caller, or each unit of work */
};

/* A function comes after all its callers. */
struct sim {
	struct sim_function functions[SIM_MAX];
	struct sim_call calls[2 * SIM_MAX];
	int nr_functions, nr_calls;
	double work;		/* units in a run */
	double user_ns;		/* for each unit */
	double duration_s;	/* if set, the work is whatever fits */
	double noise;		/* the sd of the log of the time */
	double probe_error_ns;	/* of this boot's calibration */
	int turn;		/* where in the sweep the next runs start */
	bool sweep, pmu, anonymous_tick;
};

static inline struct sim_function *sim_find(struct sim *sim, const char *name)
{
	for (int f = 0; f < sim->nr_functions; f++)
		if (!strcmp(sim->functions[f].name, name))
			return &sim->functions[f];
	abort();
}

/* Set how often @caller, or the workload if that is NULL, calls @callee. */
static inline void sim_link(struct sim *sim, const char *caller, const char *callee, double rate)
{
	struct sim_call call = { caller ? (int)(sim_find(sim, caller) - sim->functions) : -1,
				 (int)(sim_find(sim, callee) - sim->functions), rate };
	int k = 0;

	while (k < sim->nr_calls &&
	       (sim->calls[k].caller != call.caller || sim->calls[k].callee != call.callee))
		k++;
	sim->calls[k] = call;
	sim->nr_calls += k == sim->nr_calls;
}

static inline struct sim_function *sim_add(struct sim *sim, const char *caller, const char *name,
					   double rate, double self_ns)
{
	struct sim_function *f = &sim->functions[sim->nr_functions++];

	snprintf(f->name, sizeof(f->name), "%s", name);
	f->self_ns = self_ns;
	if (rate)
		sim_link(sim, caller, name, rate);
	return f;
}

static inline struct recording *sim_recording(const struct sim *sim)
{
	struct recording *rec = recording_create();

	rec->path = xstrdup("simulated");
	rec->same_inputs = true;
	rec->all_functions = true;
	recording_add_boot(rec, "first");
	for (int f = 0; f < sim->nr_functions; f++) {
		const struct sim_function *function = &sim->functions[f];
		uint32_t at = function->absent ? 0 : recording_add_function(rec, function->name);

		if (!function->absent)
			rec->functions[at].flags = function->flags;
	}
	recording_add_function(rec, sim->anonymous_tick ? "timer_interrupt" : "sched_tick");
	recording_add_function(rec, "tick_helper");
	if (sim->sweep)
		strlist_add(&rec->param_names, "size");
	if (sim->pmu)
		strlist_add(&rec->event_names, "instructions");
	return rec;
}

/* One run. Calls are for a unit of work, and times for a call. */
struct sim_state {
	double calls[SIM_MAX], factor[SIM_MAX];
	double self_ns[SIM_MAX], cpu_ns[SIM_MAX], sleep_ns[SIM_MAX];
	int index[SIM_MAX];	/* in the recording; -1 if it is not probed */
	double unit_ns, probed_calls;
};

static inline void sim_draw(const struct sim *sim, struct sim_state *s, struct rng *rng)
{
	for (int f = 0; f < sim->nr_functions; f++) {
		s->factor[f] = exp(sim->functions[f].scatter * rng_normal(rng));
		s->self_ns[f] = sim->functions[f].self_ns;
		s->cpu_ns[f] = s->self_ns[f];
		s->sleep_ns[f] = sim->functions[f].sleep_ns;
		for (const struct sim_call *c = sim->calls; c < sim->calls + sim->nr_calls; c++)
			if (c->callee == f)
				s->calls[f] += c->rate * s->factor[f] *
					       (c->caller < 0 ? 1 : s->calls[c->caller]);
		s->unit_ns += s->calls[f] * s->self_ns[f];
		s->probed_calls += s->index[f] < 0 ? 0 : s->calls[f];
	}
	for (int f = sim->nr_functions - 1; f >= 0; f--) {
		for (const struct sim_call *c = sim->calls; c < sim->calls + sim->nr_calls; c++) {
			double rate = c->caller == f ? c->rate * s->factor[c->callee] : 0;

			s->cpu_ns[f] += rate * s->cpu_ns[c->callee];
			s->sleep_ns[f] += rate * s->sleep_ns[c->callee];
		}
	}
}

/* A run's mean is off by a few percent, and now and then by one huge sample. */
static inline void sim_sample(const struct sim *sim, const struct sim_state *s, int f,
			      struct totals *totals, struct rng *rng)
{
	struct sample *sample = array_push(totals->samples, totals->nr_samples);
	double luck = exp(0.04 * rng_normal(rng)) * (rng_below(rng, 40) ? 1 : 3);
	double self_ns = s->self_ns[f], sleep_ns = sim->functions[f].sleep_ns, probes = 1;

	for (const struct sim_call *c = sim->calls; c < sim->calls + sim->nr_calls; c++) {
		double rate = c->caller == f ? c->rate * s->factor[c->callee] : 0;

		if (s->index[c->callee] < 0) {
			self_ns += rate * s->cpu_ns[c->callee];
			sleep_ns += rate * s->sleep_ns[c->callee];
		} else if (rate) {
			probes += rate;
			rate *= 100 * exp(0.04 * rng_normal(rng));
			*array_push(totals->edges, totals->nr_edges) = (struct edge){
				s->index[f], s->index[c->callee], rate, rate * s->cpu_ns[c->callee],
				rate * s->sleep_ns[c->callee], 0,
			};
		}
	}
	*sample = (struct sample){ s->index[f], .samples = 100, .weight = 100, .weight_sq = 100 };
	sample->bytes = 100 * sim->functions[f].bytes;
	sample->self[Q_CPU_NS].sum = 100 * (luck * self_ns + probes * sim->probe_error_ns);
	sample->self[Q_SLEEP_NS].sum = 100 * luck * sleep_ns;
	sample->self[Q_EVENT].sum = 100 * self_ns * (1 - sim->functions[f].slower);
	sample->inclusive[Q_CPU_NS].sum = 100 * luck * s->cpu_ns[f];
	sample->inclusive[Q_SLEEP_NS].sum = 100 * luck * s->sleep_ns[f];
	sample->inclusive[Q_EVENT].sum = 100 * s->cpu_ns[f];
}

static inline void sim_count(struct run *run, int function, double calls)
{
	if (calls >= 1)
		*array_push(run->totals.counts, run->totals.nr_counts) =
			(struct count){ function, floor(calls) };
}

static inline void sim_run(const struct sim *sim, struct recording *rec, struct run run,
			   double work, struct rng *rng)
{
	double probe_ns = SIM_PROBE_NS * (run.phase == PHASE_DILATION ? 5 : 1), unit_s;
	struct sim_state s = {};

	for (int f = 0; f < sim->nr_functions; f++) {
		int at = recording_find_function(rec, sim->functions[f].name);

		s.index[f] = at >= 0 && run_probed(rec, &run, at) ? at : -1;
	}
	sim_draw(sim, &s, rng);
	unit_s = 1e-9 * (s.unit_ns + sim->user_ns + probe_ns * s.probed_calls) *
		 exp(sim->noise * rng_normal(rng));
	if (sim->duration_s)
		work = sim->duration_s / unit_s;
	run.time_s = work * unit_s + 1e-5 * rng_uniform(rng);
	run.probe_s = 1e-9 * probe_ns * s.probed_calls * work;
	run.probe_ns = probe_ns;
	for (int f = 0; f < sim->nr_functions; f++) {
		if (s.index[f] < 0 || work * s.calls[f] < 1)
			continue;
		sim_count(&run, s.index[f], work * s.calls[f]);
		if (run.sampled)
			sim_sample(sim, &s, f, &run.totals, rng);
	}
	for (int k = 1; k <= 2; k++)
		if (run_probed(rec, &run, rec->nr_functions - k))
			sim_count(&run, (int)rec->nr_functions - k,
				  run.time_s / SIM_TICK_S + rng_uniform(rng));
	totals_sort(&run.totals);
	recording_add_run(rec, &run);
}

/* Add @nr runs that probe the functions @names, or all of them if that is NULL. */
static inline void sim_record(const struct sim *sim, struct recording *rec, enum phase phase,
			      int nr, const struct strlist *names, struct rng *rng)
{
	uint32_t probed[SIM_MAX + 2];
	size_t nr_probed = 0;

	for (uint32_t f = 0; f < rec->nr_functions; f++)
		if (!names || strlist_find(names, rec->functions[f].name) >= 0)
			probed[nr_probed++] = f;
	for (int i = 0; i < nr; i++) {
		struct run run = run_init(phase);
		int size = sim->sweep ? 1 + (sim->turn + i) * 7 % 10 : 1;

		run.boot = rec->nr_boots - 1;
		run.sampled = phase == PHASE_SURVEY || phase == PHASE_SUSPECTS;
		run.nr_events = sim->pmu;
		if (phase != PHASE_BARE)
			run.probe_set = recording_add_probe_set(rec, probed, nr_probed);
		if (sim->sweep) {
			run.params = xcalloc(1, sizeof(*run.params));
			run.params[0] = xasprintf("%d", size);
		}
		sim_run(sim, rec, run, sim->work * size, rng);
	}
}

/* Messages through a socket, with a slow path and a scheduler that come and go. */
static inline struct sim *sim_create(int nr_leaves)
{
	struct sim *sim = xcalloc(1, sizeof(*sim));
	char name[32];

	sim->work = 10000;
	sim->noise = 0.004;
	sim_add(sim, NULL, "syscall", 1, 200);
	sim_add(sim, "syscall", "send", 1, 3000);
	sim_add(sim, "syscall", "receive", 1, 2500);
	sim_add(sim, "send", "alloc", 2, 500);
	sim_add(sim, "alloc", "refill", 0.05, 12000)->scatter = 0.35;
	sim_add(sim, "receive", "release", 1, 100);
	sim_add(sim, "release", "free", 2, 300);
	sim_add(sim, "send", "wake", 0.2, 400);
	sim_add(sim, "receive", "schedule", 0.05, 6000)->scatter = 0.3;
	sim_find(sim, "schedule")->flags = FUNCTION_SCHED_TEXT;
	sim_find(sim, "schedule")->sleep_ns = 400000;
	for (int k = 0; k < nr_leaves; k++) {
		snprintf(name, sizeof(name), "leaf%d", k);
		sim_add(sim, sim->functions[k < 9 ? k : k / 2].name, name, 0.3 + 0.1 * (k % 5),
			10 + k % 50);
	}
	return sim;
}

#endif
