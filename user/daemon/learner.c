// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>

#include "analysis/model/api.h"
#include "analysis/profile/api.h"
#include "analysis/runs/api.h"
#include "analysis/watch/api.h"
#include "daemon/learner.h"
#include "daemon/log.h"
#include "measure/api.h"
#include "render/doc/api.h"

/* The time that dilation adds, in survey windows. It has to outweigh a change in the load. */
#define DILATION 3
#define TIMING_WINDOWS 10
/* The budget is of all busy time, but more probes than this would blur the kernel's part. */
#define MAX_USER_ALLOWANCE 4

/* Busy time over kernel time, in the windows of @phase. */
static double user_allowance(const struct learner *learner, enum phase phase)
{
	const struct recording *rec = learner->windows->rec;
	double kernel_s = 0;

	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		if (run->phase == phase)
			kernel_s += run->time_s;
	return fmin(1 + learner->user_s[phase] / kernel_s, MAX_USER_ALLOWANCE);
}

static int select_model(void *data, struct probe_set *model, struct error *err)
{
	struct learner *learner = data;
	double allowance = user_allowance(learner, PHASE_SURVEY);
	double budget_pct = learner->config->budget_pct;
	struct recording *rec = learner->windows->rec;
	char text[32];
	struct runs survey;
	int time_driven, ret;

	learner->windows->source->detach(learner->windows->source);
	/* Selection may exceed a budget unless the recipe names it. */
	snprintf(text, sizeof(text), "%g", budget_pct);
	facts_set(&rec->recipe.options, "budget", text);
	time_driven = time_driven_mark(rec, &rec->notes);
	time_driven -= time_driven_unmark_busy(rec);
	/* A window's own time is less exact, since user time is only sampled at the tick. */
	survey = runs_with_costs(rec, NULL);
	runs_use_sampled_times(&survey);
	ret = select_candidates(&survey, budget_pct * allowance, model, err);
	runs_clear(&survey);
	if (ret)
		return ret;

	log_line(LOG_INFO, "left out %d time-driven function%s, and selected %zu candidate%s",
		 time_driven, text_plural((size_t)time_driven), model->nr, text_plural(model->nr));
	probe_set_normalize(model);
	return 0;
}

/* One fit needs one set of functions, and a module may have come or gone. */
static void keep_like_windows(struct windows *windows)
{
	struct recording *rec = windows->rec;
	struct run latest = *windows_last(windows);

	rec->nr_runs--;
	while (windows_last(windows)->phase == PHASE_MODEL &&
	       windows_last(windows)->probe_set != latest.probe_set)
		meter_drop_run(rec);
	recording_add_run(rec, &latest);
}

static void prune(struct learner *learner)
{
	double allowance = user_allowance(learner, PHASE_MODEL);
	double budget_pct = learner->config->budget_pct * allowance;
	double pct = prune_model_runs(learner->windows->rec, budget_pct);

	log_line(LOG_INFO, "pruned the model to %s overhead", text_percent(pct / allowance).s);
}

/* The numbers of windows can be reloaded, and model windows can be dropped, so count afresh. */
static int plan_next(struct learner *learner, struct error *err)
{
	struct campaign *c = &learner->campaign;
	int ret;

	c->stages[STAGE_SURVEY].wanted = learner->config->survey_windows;
	c->stages[STAGE_TIMING].wanted = (size_t)fmin(learner->config->survey_windows,
						      TIMING_WINDOWS);
	c->stages[STAGE_DILATION].wanted = CAMPAIGN_DILATION_RUNS;
	c->stages[STAGE_PROFILE].wanted = windows_profile_runs(learner->windows);
	c->stages[STAGE_MODEL].wanted = learner->config->learn_windows;
	c->stages[STAGE_MODEL].done = recording_count_runs(c->rec, PHASE_MODEL);
	ret = campaign_next(c, &learner->step, err);
	learner->done = !ret;
	if (learner->done)
		prune(learner);
	return ret < 0 ? ret : 0;
}

int learner_start(struct learner *learner, const struct daemon_config *config,
		  struct windows *windows, struct error *err)
{
	*learner = (struct learner){ .config = config, .windows = windows };
	learner->campaign = (struct campaign){
		.rec = windows->rec,
		.everything = &windows->everything,
		.select = select_model,
		.data = learner,
		.dilation = DILATION,
	};
	return plan_next(learner, err);
}

void learner_clear(struct learner *learner)
{
	campaign_clear(&learner->campaign);
	*learner = (struct learner){};
}

size_t learner_windows(const struct learner *learner)
{
	size_t nr = 0;

	for (int s = 0; s < NR_STAGES; s++)
		nr += learner->campaign.stages[s].planned;
	return nr;
}

double learner_user_s(const struct learner *learner)
{
	return learner->user_s[PHASE_MODEL] / (double)learner->model_windows;
}

double learner_resolution_pct(const struct learner *learner)
{
	const struct recording *rec = learner->windows->rec;
	struct runs windows = runs_of_phase(rec, PHASE_MODEL);
	struct window_model model;
	double pct;

	window_model_fit(&model, &windows, &rec->probe_sets[windows.items[0]->probe_set]);
	pct = window_model_resolution_pct(&model, learner_user_s(learner));
	window_model_clear(&model);
	runs_clear(&windows);
	return pct;
}

int learner_take(struct learner *learner, struct error *err)
{
	struct windows *windows = learner->windows;
	enum phase phase = learner->step.phase;

	learner->user_s[phase] += windows_last(windows)->cpu_s - windows_last(windows)->time_s;
	learner->model_windows += phase == PHASE_MODEL;
	windows_leave_out_user_time(windows);

	if (learner->done) {
		meter_drop_run(windows->rec);
		return 0;
	}
	campaign_take_run(&learner->campaign);
	campaign_step_done(&learner->campaign, 0);
	if (phase == PHASE_MODEL)
		keep_like_windows(windows);
	return plan_next(learner, err);
}
