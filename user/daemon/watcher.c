// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>

#include "analysis/inquiry.h"
#include "daemon/log.h"
#include "daemon/watcher.h"
#include "render/text.h"

/* An inquiry is held after this many windows, after one more, and at the last. */
#define INQUIRY_WINDOWS 4
#define MAX_INQUIRY_WINDOWS 15
/* A survey is dear, so inquiries that lead to nothing get ever further apart. */
#define MIN_HOLDOFF 30
#define MAX_HOLDOFF 960

int watcher_start(struct watcher *w, struct error *err)
{
	struct status *status = w->status;
	int ret = feed_reset(w->feed, err) ?: binding_init(&w->binding, w->state, w->feed->rec, err);

	status->nr_functions = 0;
	for (size_t i = 0; i < w->binding.nr && i < STATUS_MAX_FUNCTIONS; i++) {
		struct status_function *function = &status->functions[status->nr_functions++];

		snprintf(function->name, sizeof(function->name), "%s",
			 w->state->rec->functions[w->binding.pairs[i].base].name);
		function->calls = 0;
	}
	return ret;
}

void watcher_clear(struct watcher *w)
{
	binding_clear(&w->binding);
	w->status->nr_functions = 0;
	w->status->change_pct = NAN;
	w->status->noise_pct = NAN;
	*w = (struct watcher){
		.config = w->config, .feed = w->feed, .state = w->state, .status = w->status,
	};
}

struct order watcher_order(const struct watcher *w)
{
	if (w->stance == STANCE_INQUIRING)
		return feed_survey_order(w->feed, w->config->survey_interval_s);
	return (struct order){ PHASE_MODEL, { .set = &w->binding.probes }, w->config->interval_s };
}

static void raise_alert(struct watcher *w)
{
	w->status->alert.firing = true;
	w->status->alerts++;
	w->stance = STANCE_OPEN;
	w->holdoff = 0;
	departure_restart(&w->departure);
}

static int start_inquiry(struct watcher *w, struct error *err)
{
	log_line(LOG_INFO, "windows are at %s against the model; surveying to find out why",
		 text_change(w->status->change_pct).s);
	w->stance = STANCE_INQUIRING;
	w->inquiry_windows = 0;
	return feed_reset(w->feed, err);
}

static int end_inquiry(struct watcher *w, enum culprit found, struct error *err)
{
	bool soon = w->since_inquiry < 4 * w->holdoff;

	w->holdoff = !soon ? MIN_HOLDOFF : w->holdoff < MAX_HOLDOFF ? 2 * w->holdoff : MAX_HOLDOFF;
	w->since_inquiry = 0;
	departure_restart(&w->departure);

	if (found == CULPRIT_KERNEL) {
		raise_alert(w);
	} else if (found == CULPRIT_LOAD) {
		log_line(LOG_NOTICE, "no alert: the load has work that the model was not learnt on");
		w->stance = STANCE_EXCUSING;
	} else {
		log_line(LOG_INFO, "the survey names no function; waiting to see whether it lasts");
		w->stance = STANCE_DOUBTING;
	}
	return feed_reset(w->feed, err);
}

static int take_survey(struct watcher *w, bool idle, struct error *err)
{
	bool last = ++w->inquiry_windows >= MAX_INQUIRY_WINDOWS;
	enum culprit culprit;

	w->status->windows[idle ? OUTCOME_IDLE : OUTCOME_SURVEYED]++;
	if (idle)
		feed_drop_window(w->feed);
	else
		feed_leave_out_user_time(w->feed);
	if (!last && (idle || w->feed->rec->nr_runs < INQUIRY_WINDOWS ||
		      w->feed->rec->nr_runs > INQUIRY_WINDOWS + 1))
		return 0;

	w->feed->source->detach(w->feed->source);
	culprit = inquiry_hold(w->state->rec, w->feed->rec, &w->binding.model,
			       departure_change(&w->departure), &w->status->alert);
	return last || culprit != CULPRIT_UNKNOWN ? end_inquiry(w, culprit, err) : 0;
}

static int act_on_departure(struct watcher *w, struct error *err)
{
	struct alert *alert = &w->status->alert;

	if (departure_is_over(&w->departure)) {
		if (alert->firing)
			alert->change_pct = w->status->change_pct;
		alert->firing = false;
		w->stance = STANCE_OPEN;
	} else if (departure_lasts(&w->departure) && !alert->firing) {
		if (w->stance == STANCE_DOUBTING)
			raise_alert(w);
		else if (w->since_inquiry >= w->holdoff)
			return start_inquiry(w, err);
	}
	return 0;
}

static void account(struct watcher *w, const struct run *window, const struct reading *reading)
{
	struct status *status = w->status;

	for (size_t i = 0; i < status->nr_functions; i++)
		status->functions[i].calls += totals_calls(&window->totals, w->binding.pairs[i].base);
	status->noise_pct = 100 * w->binding.model.noise;
	if (reading->standing == STANDING_LIGHT) {
		status->windows[OUTCOME_IDLE]++;
	} else if (reading->standing == STANDING_UNFAMILIAR || w->stance == STANCE_EXCUSING) {
		status->windows[OUTCOME_UNFAMILIAR]++;
	} else {
		status->windows[OUTCOME_TESTED]++;
		status->kernel_s += run_net_time_s(window);
		status->expected_s += reading->expected_s;
		status->probe_s += window->probe_s;
	}
}

/* The user time of the latest window, once a stray tick has gone back to the kernel. */
static double settle_user_time(struct watcher *w)
{
	struct run *window = feed_window(w->feed);

	if (tick_is_stray(&w->ticks, window->cpu_s - window->time_s))
		window->time_s = window->cpu_s;
	return window->cpu_s - window->time_s;
}

int watcher_take(struct watcher *w, struct error *err)
{
	const struct daemon_config *config = w->config;
	double user_s = settle_user_time(w);
	bool idle = feed_window_is_idle(w->feed, config->min_load_pct), testable;
	struct reading reading = { .standing = STANDING_LIGHT };
	struct run window;

	if (w->stance == STANCE_INQUIRING)
		return take_survey(w, idle, err);

	feed_leave_out_user_time(w->feed);
	window = binding_translate(&w->binding, w->state, w->feed->rec, feed_window(w->feed));
	feed_drop_window(w->feed);
	if (!idle)
		reading = expectation_read(&w->binding.model, &window, user_s);
	testable = reading.standing == STANDING_FAMILIAR;
	account(w, &window, &reading);
	if (idle)
		run_clear(w->state->rec, &window);
	else
		state_add_window(w->state, &window, testable ? 100 * expm1(reading.change) : NAN,
				 config->history);
	w->since_inquiry++;
	if (!testable)
		return 0;

	departure_add(&w->departure, &reading, config->threshold_pct, config->persist);
	w->status->change_pct = 100 * expm1(departure_change(&w->departure));
	return act_on_departure(w, err);
}
