// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>

#include "analysis/runs/api.h"
#include "analysis/watch/api.h"
#include "daemon/log.h"
#include "daemon/watcher.h"
#include "render/doc/api.h"

/* A survey is judged after this many timing windows, after one more, and after its last. */
#define FEW_WINDOWS 4
#define TIMING_WINDOWS 11
/* Idle ones included. */
#define MAX_SURVEY_WINDOWS 15
/* A survey is dear, so those that lead to nothing get ever further apart. */
#define MIN_HOLDOFF 30
#define MAX_HOLDOFF 960
/* After this many unfamiliar windows and no other, the log says so. */
#define MANY_UNFAMILIAR 30

int watcher_start(struct watcher *w, struct error *err)
{
	struct status *status = w->status;
	int ret = windows_reset(w->windows, err) ?:
		  model_map_init(&w->map, w->state, w->windows->rec, err);

	status->nr_functions = 0;
	for (size_t i = 0; i < w->map.nr && i < STATUS_MAX_FUNCTIONS; i++) {
		struct status_function *function = &status->functions[status->nr_functions++];

		snprintf(function->name, sizeof(function->name), "%s",
			 w->state->rec->functions[w->map.pairs[i].base].name);
		function->calls = 0;
	}
	return ret;
}

void watcher_clear(struct watcher *w)
{
	model_map_clear(&w->map);
	campaign_clear(&w->survey);
	w->status->nr_functions = 0;
	w->status->change_pct = NAN;
	w->status->noise_pct = NAN;
	w->status->level_pct = NAN;
	*w = (struct watcher){
		.config = w->config, .windows = w->windows, .state = w->state, .status = w->status,
	};
}

struct step watcher_step(const struct watcher *w)
{
	if (w->watch == WATCH_SURVEYING)
		return w->survey_step;
	return (struct step){ PHASE_MODEL, { .set = &w->map.probes } };
}

static void raise_alert(struct watcher *w)
{
	w->status->alert.firing = true;
	w->status->alerts++;
	w->watch = WATCH_TESTING;
	w->holdoff = (struct backoff){};
	cusum_restart(&w->departure);
}

static int start_survey(struct watcher *w, struct error *err)
{
	int ret = windows_reset(w->windows, err);

	log_line(LOG_INFO, "windows are at %s against the model; surveying to find out why",
		 text_change(w->status->change_pct).s);
	w->watch = WATCH_SURVEYING;
	w->survey_windows = 0;
	campaign_clear(&w->survey);
	w->survey = (struct campaign){
		.rec = w->windows->rec,
		.everything = &w->windows->everything,
		.stages = {
			[STAGE_TIMING].wanted = TIMING_WINDOWS,
			[STAGE_PROFILE].wanted = windows_profile_runs(w->windows),
		},
	};
	campaign_like(&w->survey, w->state->rec);
	campaign_next(&w->survey, &w->survey_step, err);
	return ret;
}

/* Windows so far were measured from another level, and say no more. */
static void move_level(struct watcher *w, double by)
{
	double level = fmax(0, fmax(0, state_boot_level(w->state)) + by);

	log_line(LOG_NOTICE, "testing this boot against %s more than the model",
		 text_percent(100 * expm1(level)).s);
	state_set_boot_level(w->state, level);
	w->departure = (struct cusum){};
	w->below_level = (struct cusum){};
	w->holdoff = (struct backoff){};
	w->watch = WATCH_TESTING;
}

static int end_survey(struct watcher *w, const struct slowdown *slowdown, enum attribution found,
		       struct error *err)
{
	backoff_start(&w->holdoff, MIN_HOLDOFF, MAX_HOLDOFF);
	w->excess_s = 0;
	w->user_s = 0;
	cusum_restart(&w->departure);

	switch (found) {
	case DUE_TO_KERNEL_OR_MACHINE:
		log_line(LOG_NOTICE, "all functions of this kernel are slower alike; a lower clock frequency would look the same");
		raise_alert(w);
		break;
	case DUE_TO_KERNEL:
		if (slowdown->known_code)
			log_line(LOG_NOTICE, "this kernel has kept to the model before: look for a changed setting, probe or module");
		raise_alert(w);
		break;
	case DUE_TO_LOAD:
		log_line(LOG_NOTICE, "no alert: the load has work that the model was not learnt on%s",
			 slowdown->known_code ? "" : ", or else this kernel makes more calls for the same work");
		w->watch = WATCH_NOT_KERNEL;
		break;
	case DUE_TO_MACHINE:
		log_line(LOG_NOTICE, "no alert: the machine runs the same code more slowly, all functions alike");
		w->watch = WATCH_NOT_KERNEL;
		break;
	case DUE_TO_BOOT:
		log_line(LOG_NOTICE, "no alert: no function accounts for it, and two boots of one kernel can differ by as much");
		move_level(w, slowdown->change);
		break;
	case DUE_TO_UNKNOWN:
		log_line(LOG_INFO, "the survey names no function; waiting to see whether it lasts");
		w->watch = WATCH_UNEXPLAINED;
	}
	return windows_reset(w->windows, err);
}

static struct slowdown describe_slowdown(const struct watcher *w)
{
	bool exact = boot_counts_instructions(w->state->rec->boots) &&
		     boot_counts_instructions(w->windows->rec->boots);
	double level = state_boot_level(w->state);

	return (struct slowdown){
		.model = &w->map.model,
		.change = cusum_change(&w->departure),
		.threshold_pct = w->config->threshold_pct,
		.level = fmax(0, level),
		.luck = isnan(level) && !exact ? boots_prior_margin(1, 1) : 0,
		.known_code = !isnan(level) || state_same_kernel(w->state),
	};
}

static int take_survey(struct watcher *w, bool idle, struct error *err)
{
	bool last = ++w->survey_windows >= MAX_SURVEY_WINDOWS;
	struct slowdown slowdown = describe_slowdown(w);
	enum attribution cause;

	w->status->windows[idle ? OUTCOME_IDLE : OUTCOME_SURVEYED]++;
	if (idle) {
		meter_drop_run(w->windows->rec);
	} else {
		windows_leave_out_user_time(w->windows);
		campaign_take_run(&w->survey);
		campaign_step_done(&w->survey, 0);
		last |= !campaign_next(&w->survey, &w->survey_step, err);
	}
	if (!last && (idle || w->windows->rec->nr_runs < FEW_WINDOWS ||
		      w->windows->rec->nr_runs > FEW_WINDOWS + 1))
		return 0;

	w->windows->source->detach(w->windows->source);
	cause = slowdown_attribute(w->state->rec, w->windows->rec, &slowdown, &w->status->alert);
	/* The other answers rest on finding no cause, which a longer survey still may. */
	if (last || cause == DUE_TO_KERNEL || cause == DUE_TO_LOAD)
		return end_survey(w, &slowdown, cause, err);
	return 0;
}

static double tick_s(const struct watcher *w)
{
	return boot_tick_s(&w->windows->rec->boots[0]);
}

static int act_on_departure(struct watcher *w, struct error *err)
{
	struct alert *alert = &w->status->alert;

	if (cusum_returned(&w->departure)) {
		if (alert->firing)
			alert->change_pct = w->status->change_pct;
		alert->firing = false;
		w->watch = WATCH_TESTING;
		if (isnan(state_boot_level(w->state)))
			state_set_boot_level(w->state, 0);
	} else if (cusum_shifted(&w->departure) && !alert->firing) {
		if (w->watch == WATCH_UNEXPLAINED &&
		    w->excess_s > user_ticks_most_missed_s(w->user_s, tick_s(w)))
			raise_alert(w);
		else if (backoff_is_over(&w->holdoff))
			return start_survey(w, err);
	}
	return 0;
}

static void account(struct watcher *w, const struct run *window,
		    const struct window_residual *residual)
{
	struct status *status = w->status;

	for (size_t i = 0; i < status->nr_functions; i++)
		status->functions[i].calls += totals_calls(&window->totals, w->map.pairs[i].base);
	status->noise_pct = 100 * w->map.model.noise;
	status->level_pct = 100 * expm1(state_boot_level(w->state));
	if (residual->load == LOAD_LIGHT) {
		status->windows[OUTCOME_IDLE]++;
	} else if (status->quality == FIT_POOR) {
		status->windows[OUTCOME_UNTESTED]++;
	} else if (residual->load == LOAD_UNFAMILIAR || w->watch == WATCH_NOT_KERNEL) {
		status->windows[OUTCOME_UNFAMILIAR]++;
	} else {
		status->windows[OUTCOME_TESTED]++;
		status->kernel_s += run_net_time_s(window);
		status->expected_s += residual->expected_s;
		status->probe_s += window->probe_s;
	}
}

/* In each window, since the threshold can be reloaded, and modules of the model come and go. */
static void judge_model(struct watcher *w)
{
	double pct = window_model_resolution_pct(&w->map.model, state_user_s(w->state));
	enum fit_grade quality = pct <= w->config->threshold_pct ? FIT_GOOD : FIT_POOR;
	struct status *status = w->status;

	if (quality == FIT_GOOD && status->quality == FIT_POOR)
		log_line(LOG_NOTICE, "the model is good enough now, and alerts are on");
	if (quality == FIT_POOR && status->quality != FIT_POOR) {
		log_line(LOG_WARNING, "the model is too poor, and alerts are off: it needs a threshold of %s, not %s",
			 text_percent(pct).s, text_percent(w->config->threshold_pct).s);
		status->alert.firing = false;
		status->change_pct = NAN;
		w->departure = (struct cusum){};
		w->watch = WATCH_TESTING;
	}
	status->quality = quality;
}

static void note_unfamiliar(struct watcher *w, const struct window_residual *residual)
{
	if (residual->load == LOAD_FAMILIAR)
		w->unfamiliar = 0;
	if (residual->load == LOAD_UNFAMILIAR && ++w->unfamiliar == MANY_UNFAMILIAR)
		log_line(LOG_NOTICE, "cannot test: the calls of %s are unlike the baseline's, which may be the load's doing or the kernel's",
			 residual->unfamiliar ?
			 w->state->rec->functions[residual->unfamiliar->function].name :
			 "the model's functions");
}

/* What passed for a boot's luck may have been a slow start, and must hide no regression later. */
static void follow_level(struct watcher *w, const struct window_residual *residual)
{
	struct window_residual below = *residual;

	below.change = -residual->change;
	cusum_add(&w->below_level, &below, w->config->threshold_pct / 2, w->config->persist);
	if (cusum_shifted(&w->below_level))
		move_level(w, -cusum_change(&w->below_level));
}

/* @user_s is what the ticks showed, and @kernel_s what they left. */
static int test(struct watcher *w, struct window_residual net, double kernel_s, double user_s,
		struct error *err)
{
	const struct daemon_config *config = w->config;
	double level = fmax(0, state_boot_level(w->state));

	w->excess_s += kernel_s - net.expected_s * exp(level) * (1 + config->threshold_pct / 100);
	w->user_s += user_s;
	net.change -= level;
	cusum_add(&w->departure, &net, config->threshold_pct, config->persist);
	w->status->change_pct = 100 * expm1(cusum_change(&w->departure));
	if (level > 0)
		follow_level(w, &net);
	return act_on_departure(w, err);
}

/* The user time of the latest window, once a stray tick has gone back to the kernel. */
static double settle_user_time(struct watcher *w)
{
	struct run *window = windows_last(w->windows);

	if (user_tick_is_isolated(&w->ticks, window->cpu_s - window->time_s, tick_s(w)))
		window->time_s = window->cpu_s;
	return window->cpu_s - window->time_s;
}

int watcher_take(struct watcher *w, struct error *err)
{
	const struct daemon_config *config = w->config;
	const struct run *latest = windows_last(w->windows);
	double ticked_s = latest->cpu_s - latest->time_s, left_s = run_net_time_s(latest);
	double user_s = settle_user_time(w);
	bool idle = windows_last_is_idle(w->windows, config->min_load_pct), testable;
	struct window_residual residual = { .load = LOAD_LIGHT };
	struct run window;

	if (w->watch == WATCH_SURVEYING)
		return take_survey(w, idle, err);

	windows_leave_out_user_time(w->windows);
	window = model_map_translate(&w->map, w->state, w->windows->rec, windows_last(w->windows));
	meter_drop_run(w->windows->rec);
	judge_model(w);
	if (!idle)
		residual = window_model_residual(&w->map.model, &window, user_s, tick_s(w));
	testable = residual.load == LOAD_FAMILIAR && w->status->quality == FIT_GOOD;
	note_unfamiliar(w, &residual);
	account(w, &window, &residual);
	if (idle)
		run_clear(w->state->rec, &window);
	else
		state_add_window(w->state, &window, testable ? 100 * expm1(residual.change) : NAN,
				 config->history);
	w->holdoff.waited++;
	return testable ? test(w, residual, left_s, ticked_s, err) : 0;
}
