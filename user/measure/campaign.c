// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/profile/api.h"
#include "analysis/runs/api.h"
#include "measure/campaign.h"
#include "measure/plan.h"

enum phase stage_phase(enum stage stage)
{
	static const enum phase phases[NR_STAGES] = {
		[STAGE_WARMUP] = PHASE_BARE, [STAGE_SURVEY] = PHASE_SURVEY,
		[STAGE_TIMING] = PHASE_TIMING,
		[STAGE_DILATION] = PHASE_DILATION, [STAGE_BARE] = PHASE_BARE,
		[STAGE_SUSPECTS] = PHASE_SUSPECTS, [STAGE_PROFILE] = PHASE_PROFILE,
		[STAGE_MODEL] = PHASE_MODEL,
	};

	return phases[stage];
}

const char *stage_name(enum stage stage)
{
	return stage == STAGE_WARMUP ? "warm-up" : phase_name(stage_phase(stage));
}

static bool is_at_pilot(const struct campaign *c)
{
	return c->stage == STAGE_TIMING && !c->stages[STAGE_TIMING].done;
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
		calls += totals_all_calls(&run->totals);
	}
	return (unsigned int)fmax(1, fmin(c->dilation * time_s * 1e9 / calls,
					  FNCOST_MAX_DILATE_NS));
}

/* Attaching takes the longer the more functions there are, and most of them never run. */
static const struct probe_set *after_survey(const struct campaign *c)
{
	return c->busy.nr ? &c->busy : c->everything;
}

static struct probes probes_of_stage(const struct campaign *c)
{
	switch (c->stage) {
	case STAGE_SURVEY:
		return (struct probes){ c->everything, .sampling = c->sampling_survey,
					.direct = c->direct };
	case STAGE_TIMING:
		return (struct probes){ after_survey(c), is_at_pilot(c) ? NULL : &c->timed,
					.sampling = true, .direct = c->direct };
	case STAGE_DILATION:
		return (struct probes){ .set = after_survey(c), .dilate_ns = dilation_ns(c) };
	case STAGE_SUSPECTS:
		return (struct probes){ .set = &c->suspects, .sampling = c->sampling_suspects };
	case STAGE_PROFILE:
		return (struct probes){ .profile_ns = plan_profile_interval_ns(c) };
	case STAGE_MODEL:
		return (struct probes){ c->model.nr ? &c->model : NULL,
					.sampling = c->sampling_model };
	default:
		return (struct probes){};
	}
}

static void list_busy(struct campaign *c)
{
	struct runs survey = runs_of_phase(c->rec, PHASE_SURVEY);
	double *calls = runs_mean_calls(&survey);

	c->busy.nr = 0;
	for (uint32_t f = 0; f < c->rec->nr_functions; f++)
		if (calls[f])
			*array_push(c->busy.functions, c->busy.nr) = f;
	free(calls);
	runs_clear(&survey);
}

int campaign_next(struct campaign *c, struct step *step, struct error *err)
{
	for (; c->stage < NR_STAGES; c->stage++) {
		int ret = 0;

		plan_update(c);
		if (c->stages[c->stage].done < c->stages[c->stage].planned) {
			*step = (struct step){ stage_phase(c->stage), probes_of_stage(c) };
			step->probes.turn = c->stages[c->stage].done;
			return 1;
		}
		if (c->stage == STAGE_SURVEY && c->rec->same_inputs)
			list_busy(c);
		if (c->stage == STAGE_BARE && !c->model.nr && c->select)
			ret = c->select(c->data, &c->model, err);
		if (ret)
			return ret;
	}
	return 0;
}

static void time_hottest(struct campaign *c, const struct runs *runs)
{
	struct probe_set hottest = hottest_find(runs);

	for (size_t i = 0; i < hottest.nr; i++) {
		int match = recording_match_function(c->rec, runs->rec, hottest.functions[i]);

		if (match >= 0)
			*array_push(c->timed.functions, c->timed.nr) = (uint32_t)match;
	}
	probe_set_normalize(&c->timed);
	free(hottest.functions);
}

void campaign_like(struct campaign *c, const struct recording *other)
{
	struct runs timed = runs_choose(other, FOR_CALLS, run_has_samples, NULL);

	c->expect_steady = plan_finds_steady(other);
	time_hottest(c, &timed);
	runs_clear(&timed);
}

/* The pilot then stands as a timing run like those that follow it. */
static bool take_pilot(struct campaign *c)
{
	struct run *pilot = &c->rec->runs[c->rec->nr_runs - 1];
	const struct run *item = pilot;

	time_hottest(c, &(struct runs){ c->rec, &item, 1, .phase = PHASE_TIMING });
	if (!pilot->sampled)
		c->timed.nr = 0;
	totals_keep_samples(&pilot->totals, c->timed.functions, c->timed.nr);
	/* With no call to time, timing runs would only repeat the survey. */
	c->stages[STAGE_TIMING].useless = !c->timed.nr && c->stages[STAGE_SURVEY].done;
	return !c->stages[STAGE_TIMING].useless;
}

bool campaign_take_run(struct campaign *c)
{
	bool wanted = is_at_pilot(c) ? take_pilot(c) : c->stage != STAGE_WARMUP;

	if (!wanted)
		meter_drop_run(c->rec);
	return wanted;
}

void campaign_step_done(struct campaign *c, double spent_s)
{
	struct stage_runs *stage = &c->stages[c->stage];

	*(stage->done++ ? &stage->rest_s : &stage->first_s) += spent_s;
}

void campaign_restart_stage(struct campaign *c)
{
	struct stage_runs *stage = &c->stages[c->stage];

	*stage = (struct stage_runs){ .wanted = stage->wanted, .least = stage->least };
}

bool campaign_has_time_to_restart(const struct campaign *c, size_t nr_runs)
{
	struct recording before = *c->rec;
	struct campaign trial = *c;

	before.nr_runs = nr_runs;
	trial.rec = &before;
	campaign_restart_stage(&trial);
	return plan_update(&trial);
}

void campaign_rewind(struct campaign *c)
{
	memset(c->stages, 0, sizeof(c->stages));
	c->stage = STAGE_WARMUP;
	c->max_time_s = 0;
	c->short_by_default = false;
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
	free(c->timed.functions);
	free(c->busy.functions);
	*c = (struct campaign){};
}
