// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/runs/api.h"
#include "collect/api.h"
#include "measure/campaign.h"

/* It takes this many to see how they scatter. */
#define MIN_PROFILE_RUNS 6

static const struct {
	enum phase phase;
	double cost;	/* a first guess at a step, in bare runs */
	double until;	/* the part of the time by which it should be over */
} stages[NR_STAGES] = {
	[STAGE_WARMUP]		= { PHASE_BARE, 1, 0.1 },
	[STAGE_SURVEY]		= { PHASE_SURVEY, 3, 0.45 },
	[STAGE_DILATION]	= { PHASE_DILATION, 6, 0.6 },
	[STAGE_BARE]		= { PHASE_BARE, 1, 0.6 },
	[STAGE_SUSPECTS]	= { PHASE_SUSPECTS, 1.2, 0.6 },
	[STAGE_PROFILE]		= { PHASE_PROFILE, 1.1, 0.65 },
	[STAGE_MODEL]		= { PHASE_MODEL, 1.1 + 1.0 / CAMPAIGN_BARE_EVERY, 0.97 },
};

const char *stage_name(enum stage stage)
{
	return stage == STAGE_WARMUP ? "warm-up" : phase_name(stages[stage].phase);
}

/* From the stage's own runs, or else from the first stage that has any; NAN before that. */
static double step_s(const struct campaign *c, enum stage stage)
{
	int known = c->stages[stage].done ? (int)stage : 0;

	while (known < NR_STAGES && !c->stages[known].done)
		known++;
	if (known == NR_STAGES)
		return NAN;
	return c->stages[known].spent_s / (double)c->stages[known].done *
	       stages[stage].cost / stages[known].cost;
}

/* That @figure of a run with no probes, from the lightest that there are so far; NAN before any. */
static double bare_s(const struct campaign *c, double (*figure)(const struct run *run))
{
	const struct recording *rec = c->rec;
	double sum[NR_PHASES] = {}, nr[NR_PHASES] = {}, least = NAN;

	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		sum[run->phase] += figure(run);
		nr[run->phase]++;
	}
	for (enum phase phase = 0; phase < NR_PHASES; phase++)
		least = fmin(least, sum[phase] / nr[phase]);
	return least;
}

/* Short runs are repeated, as far as is wanted, until they have enough samples. */
static double runs_needed(const struct campaign *c, enum stage stage)
{
	double wanted = (double)c->stages[stage].wanted, busy_s;

	if (stage != STAGE_PROFILE || !wanted)
		return wanted;
	busy_s = fmin(bare_s(c, run_net_busy_s), c->rec->nr_runs ? INFINITY : step_s(c, STAGE_WARMUP));
	return fmin(wanted, fmax(MIN_PROFILE_RUNS,
				 ceil(PROFILE_SAMPLES * 1e-9 * profiler_interval_ns(0) / busy_s)));
}

/* Fit this stage and the later ones into the time. */
static void replan(struct campaign *c)
{
	double elapsed_s = clock_now() - c->start;

	c->left_s = 0;
	for (int s = c->stage; s < NR_STAGES; s++) {
		double room_s = c->max_time_s * stages[s].until - elapsed_s - c->left_s;
		double done = (double)c->stages[s].done, step = step_s(c, s);
		double runs = fmax(done, runs_needed(c, s));

		c->stages[s].needed = (size_t)runs;
		if (c->max_time_s && !isnan(step))
			runs = fmin(runs, fmax(1, done + fmax(0, floor(room_s / step))));
		c->stages[s].planned = (size_t)runs;
		c->left_s += (runs - done) * step;
	}
}

/* How much slower each probe has to be to add the dilation to the survey's runs. */
static unsigned int dilation_ns(const struct campaign *c)
{
	const struct recording *rec = c->rec;
	double time_s = 0, calls = 0;

	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		if (run->phase != PHASE_SURVEY)
			continue;
		time_s += fmax(run->time_s, run->cpu_s);
		for (size_t i = 0; i < run->totals.nr_counts; i++)
			calls += run->totals.counts[i].calls;
	}
	return (unsigned int)fmax(1, fmin(c->dilation * time_s * 1e9 / calls,
					  FNCOST_MAX_DILATE_NS));
}

static struct probes probes_of_stage(const struct campaign *c)
{
	switch (c->stage) {
	case STAGE_SURVEY:
		return (struct probes){ c->everything, .sampling = c->sampling, .direct = c->direct };
	case STAGE_DILATION:
		return (struct probes){ .set = c->everything, .dilate_ns = dilation_ns(c) };
	case STAGE_SUSPECTS:
		return (struct probes){ .set = &c->suspects, .sampling = c->sampling };
	case STAGE_PROFILE:
		return (struct probes){
			.profile_ns = profiler_interval_ns((double)c->stages[STAGE_PROFILE].planned *
					fmin(bare_s(c, run_net_cpu_s), bare_s(c, run_net_busy_s))),
		};
	case STAGE_MODEL:
		return (struct probes){ .set = &c->model, .sampling = c->sampling_model };
	default:
		return (struct probes){};
	}
}

int campaign_next(struct campaign *c, struct step *step, struct error *err)
{
	for (; c->stage < NR_STAGES; c->stage++) {
		int ret = 0;

		replan(c);
		if (c->stages[c->stage].done < c->stages[c->stage].planned) {
			*step = (struct step){ stages[c->stage].phase, probes_of_stage(c) };
			step->probes.turn = c->stages[c->stage].done;
			return 1;
		}
		if (c->stage == STAGE_BARE && !c->model.nr)
			ret = c->select(c->data, &c->model, err);
		if (ret)
			return ret;
	}
	return 0;
}

void campaign_step_done(struct campaign *c, double spent_s)
{
	c->stages[c->stage].done++;
	c->stages[c->stage].spent_s += spent_s;
}

void campaign_rewind(struct campaign *c)
{
	memset(c->stages, 0, sizeof(c->stages));
	c->stage = STAGE_WARMUP;
	c->max_time_s = 0;
}

bool campaign_was_cut(const struct campaign *c)
{
	for (int s = STAGE_SURVEY; s < NR_STAGES; s++)
		if (c->stages[s].done < c->stages[s].needed)
			return true;
	return false;
}

void campaign_clear(struct campaign *c)
{
	free(c->suspects.functions);
	free(c->model.functions);
	*c = (struct campaign){};
}
