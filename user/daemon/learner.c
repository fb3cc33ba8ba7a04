// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "analysis/model/select.h"
#include "analysis/runs/time_driven.h"
#include "analysis/watch/prune.h"
#include "analysis/watch/window_model.h"
#include "daemon/learner.h"
#include "daemon/log.h"
#include "measure/catalog.h"
#include "render/doc/text.h"

/* The time that dilation adds, in survey windows. It has to outweigh a change in the load. */
#define DILATION 3
/* Clocks show only against less work than the survey's, and the load may have risen since. */
#define DILATION_LENGTH 0.5
/* The budget is of all busy time, but more probes than this would blur the kernel's part. */
#define MAX_USER_ALLOWANCE 4

void learner_init(struct learner *learner, const struct daemon_config *config, struct feed *feed)
{
	*learner = (struct learner){ .config = config, .feed = feed, .phase = PHASE_SURVEY };
}

void learner_clear(struct learner *learner)
{
	free(learner->model.functions);
	learner_init(learner, learner->config, learner->feed);
}

struct order learner_order(const struct learner *learner)
{
	const struct daemon_config *config = learner->config;
	const struct probes dilated = {
		.set = &learner->feed->everything,
		.dilate_ns = learner->dilate_ns,
	};

	if (learner->phase == PHASE_SURVEY)
		return feed_survey_order(learner->feed, config->survey_interval_s);
	if (learner->phase == PHASE_DILATION)
		return (struct order){ PHASE_DILATION, dilated,
				       DILATION_LENGTH * config->survey_interval_s };
	return (struct order){ PHASE_MODEL, { .set = &learner->model }, config->interval_s };
}

static void start_dilation(struct learner *learner)
{
	const struct recording *rec = learner->feed->rec;
	double time_s = 0, calls = 0;

	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++) {
		time_s += run->time_s;
		for (size_t i = 0; i < run->totals.nr_counts; i++)
			calls += run->totals.counts[i].calls;
	}
	learner->dilate_ns = (unsigned int)fmax(1, fmin(DILATION * time_s * 1e9 / calls,
							FNCOST_MAX_DILATE_NS));
	learner->phase = PHASE_DILATION;
}

/* Busy time over kernel time, in the windows of @phase. */
static double user_allowance(const struct learner *learner, enum phase phase)
{
	const struct recording *rec = learner->feed->rec;
	double kernel_s = 0;

	for (const struct run *run = rec->runs; run < rec->runs + rec->nr_runs; run++)
		if (run->phase == phase)
			kernel_s += run->time_s;
	return fmin(1 + learner->user_s[phase] / kernel_s, MAX_USER_ALLOWANCE);
}

static int start_model(struct learner *learner, struct error *err)
{
	double allowance = user_allowance(learner, PHASE_SURVEY);
	double budget_pct = learner->config->budget_pct;
	struct recording *rec = learner->feed->rec;
	char text[32];
	int clocks, ret;

	learner->feed->source->detach(learner->feed->source);
	/* Selection may exceed a budget unless the recipe names it. */
	snprintf(text, sizeof(text), "%g", budget_pct);
	facts_set(&rec->recipe.options, "budget", text);
	clocks = time_driven_mark(rec, &rec->notes);
	clocks -= time_driven_unmark_busy(rec);
	ret = select_candidates(rec, budget_pct * allowance, &learner->model, err);
	if (ret)
		return ret;

	log_line(LOG_INFO, "left out %d clock%s, and selected %zu candidate%s", clocks,
		 text_plural((size_t)clocks), learner->model.nr, text_plural(learner->model.nr));
	probe_set_normalize(&learner->model);
	learner->phase = PHASE_MODEL;
	return 0;
}

/* One fit needs one set of functions, and a module may have come or gone. */
static void keep_like_windows(struct feed *feed)
{
	struct recording *rec = feed->rec;
	struct run latest = *feed_window(feed);

	rec->nr_runs--;
	while (feed_window(feed)->phase == PHASE_MODEL &&
	       feed_window(feed)->probe_set != latest.probe_set)
		feed_drop_window(feed);
	recording_add_run(rec, &latest);
}

static void take_model_window(struct learner *learner)
{
	double allowance = user_allowance(learner, PHASE_MODEL), overhead_pct;
	struct recording *rec = learner->feed->rec;

	keep_like_windows(learner->feed);
	if (recording_count_runs(rec, PHASE_MODEL) < learner->config->learn_windows)
		return;
	overhead_pct = prune_model_runs(rec, learner->config->budget_pct * allowance);
	log_line(LOG_INFO, "pruned the model to %s overhead", text_percent(overhead_pct / allowance).s);
	learner->done = true;
}

double learner_user_s(const struct learner *learner)
{
	return learner->user_s[PHASE_MODEL] / (double)learner->windows[PHASE_MODEL];
}

double learner_resolution_pct(const struct learner *learner)
{
	const struct recording *rec = learner->feed->rec;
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
	struct feed *feed = learner->feed;
	size_t done = recording_count_runs(feed->rec, learner->phase);

	learner->user_s[learner->phase] += feed_window(feed)->cpu_s - feed_window(feed)->time_s;
	learner->windows[learner->phase]++;
	feed_leave_out_user_time(feed);

	if (learner->done)
		feed_drop_window(feed);
	else if (learner->phase == PHASE_MODEL)
		take_model_window(learner);
	else if (learner->phase == PHASE_SURVEY && done >= learner->config->survey_windows)
		start_dilation(learner);
	else if (learner->phase == PHASE_DILATION && done >= LEARNER_DILATION_WINDOWS)
		return start_model(learner, err);
	return 0;
}
