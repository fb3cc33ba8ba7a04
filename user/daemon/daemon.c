// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "collect/api.h"
#include "daemon/daemon.h"
#include "daemon/learner.h"
#include "daemon/log.h"
#include "daemon/publisher.h"
#include "daemon/signals.h"
#include "daemon/watcher.h"
#include "render/doc/api.h"

/* The most history that a crash can lose. */
#define SAVE_EVERY_S 60
/* Windows between attempts to better a poor model: by default from an hour to a day. */
#define MIN_RETRY 360
#define MAX_RETRY 8640
/* Time-driven calls show only against less work than the survey's, and the load may have risen. */
#define DILATION_LENGTH 0.5

enum mode { MODE_UNREADY, MODE_LEARNING, MODE_WATCHING };

struct daemon {
	const struct daemon_options *options;
	struct daemon_config config;
	struct state state;
	struct windows windows;
	struct learner learner;
	struct watcher watcher;
	struct publisher publisher;
	enum mode mode;
	struct backoff retry;
	bool has_worked;
};

/* The source is set up with these once. */
static const char *const fixed[] = { "cpu", "cgroup", "state", "threads", "sample-every", NULL };
/* A baseline holds only for its own values of these. */
static const char *const scope[] = { "cpu", "cgroup", NULL };

static void copy_release(char *to, const struct recording *rec)
{
	snprintf(to, STATUS_RELEASE_LEN, "%s", facts_get(&rec->boots[0].facts, "kernel.release") ?: "");
}

static bool model_is_poor(const struct daemon *d)
{
	return d->publisher.status.quality == FIT_POOR;
}

static void save(struct daemon *d)
{
	struct error why;

	if (state_save(&d->state, &why))
		publisher_fail(&d->publisher, FAILURE_SAVE, &why);
}

/* Saved first, so that no crash makes the command run twice for one alert. */
static void announce(struct daemon *d, const char *reason)
{
	if (d->state.rec)
		state_set_alert(&d->state, &d->publisher.status.alert);
	save(d);
	publisher_announce(&d->publisher, d->config.on_alert, reason);
}

static void end_alert(struct daemon *d, const char *reason)
{
	if (!d->publisher.status.alert.firing)
		return;
	d->publisher.status.alert.firing = false;
	announce(d, reason);
}

static void stop_measuring(struct daemon *d)
{
	windows_close(&d->windows);
	learner_clear(&d->learner);
	watcher_clear(&d->watcher);
	d->mode = MODE_UNREADY;
}

static int start_learning(struct daemon *d, struct error *err)
{
	int ret = windows_open(&d->windows, &d->config.recipe, err) ?:
		  learner_start(&d->learner, &d->config, &d->windows, err);

	if (ret)
		return ret;
	copy_release(d->publisher.status.release, d->windows.rec);
	if (!model_is_poor(d))
		copy_release(d->publisher.status.baseline_release, d->windows.rec);
	log_line(LOG_INFO, "learning a baseline from the next %zu windows that are not idle",
		 learner_windows(&d->learner));
	d->mode = MODE_LEARNING;
	return 0;
}

static int resume(struct daemon *d, struct error *err)
{
	const char *change = recipe_find_change(&d->config.recipe, &d->state.rec->recipe, scope);
	struct status *status = &d->publisher.status;
	int ret;

	if (change)
		return error_set(err, -EINVAL,
				 "%s was learnt with another --%s; give that again, or --relearn",
				 d->state.path, change);
	ret = windows_open(&d->windows, &d->config.recipe, err) ?: watcher_start(&d->watcher, err);
	if (ret)
		return ret;
	copy_release(status->release, d->windows.rec);
	copy_release(status->baseline_release, d->state.rec);
	log_line(LOG_INFO, "resuming: Linux %s against a baseline of %s", status->release,
		 status->baseline_release);
	if (!same_text(d->windows.rec->boots[0].id,
		       d->state.rec->boots[d->state.rec->nr_boots - 1].id))
		end_alert(d, "the machine was rebooted, and its kernel is tested afresh");
	else if (status->alert.firing)
		log_line(LOG_WARNING, "the earlier alert is still raised");
	state_enter_boot(&d->state, &d->windows.rec->boots[0]);
	d->mode = MODE_WATCHING;
	return 0;
}

static void relearn(struct daemon *d)
{
	end_alert(d, "a new baseline was asked for");
	d->publisher.status.quality = FIT_UNKNOWN;
	d->retry = (struct backoff){};
	stop_measuring(d);
}

static void plan_retry(struct daemon *d)
{
	backoff_start(&d->retry, MIN_RETRY, MAX_RETRY);
	log_line(LOG_INFO, "will try to learn a better model in %" PRIu64 " windows", d->retry.length);
}

static int finish_learning(struct daemon *d, struct error *err)
{
	double pct = model_is_poor(d) ? learner_resolution_pct(&d->learner) : 0;
	struct error why;

	/* Nobody asked for a retry's baseline, so it replaces the old one only if it is of use. */
	if (!(pct <= d->config.threshold_pct))
		return error_set(err, -EDOM, "the new one too needs a threshold of %s",
				 text_percent(pct).s);
	if (state_replace(&d->state, d->windows.rec, learner_user_s(&d->learner), &why)) {
		publisher_fail(&d->publisher, FAILURE_SAVE, &why);
		return 0;
	}
	log_line(LOG_INFO, "saved the baseline in %s", d->state.path);
	copy_release(d->publisher.status.baseline_release, d->state.rec);
	d->mode = MODE_WATCHING;
	return watcher_start(&d->watcher, err);
}

static int take_to_learn(struct daemon *d, struct error *err)
{
	uint64_t *windows = d->publisher.status.windows;
	int ret;

	if (windows_last_is_idle(&d->windows, d->config.min_load_pct)) {
		windows[OUTCOME_IDLE]++;
		meter_drop_run(d->windows.rec);
		return 0;
	}
	windows[d->learner.step.phase == PHASE_MODEL ? OUTCOME_LEARNT : OUTCOME_SURVEYED]++;
	ret = learner_take(&d->learner, err);
	if (!ret && d->learner.done)
		ret = finish_learning(d, err);
	if (!ret)
		return 0;
	stop_measuring(d);
	if (!model_is_poor(d) || !d->state.rec)
		return ret;
	log_line(LOG_NOTICE, "keeping the old baseline: %s", err->msg);
	plan_retry(d);
	return resume(d, err);
}

static int take_to_test(struct daemon *d, struct error *err)
{
	const struct status *status = &d->publisher.status;
	bool was_firing = status->alert.firing, was_poor = model_is_poor(d);
	int ret = watcher_take(&d->watcher, err);
	bool poor = model_is_poor(d);

	if (status->alert.firing != was_firing)
		announce(d, poor ? "the model is too poor to support the alert" :
				   "the kernel is back within the threshold of the model");
	else if (d->state.unsaved_s >= SAVE_EVERY_S)
		save(d);

	d->retry.waited++;
	if (poor && !was_poor) {
		plan_retry(d);
	} else if (poor && backoff_is_over(&d->retry)) {
		save(d);
		stop_measuring(d);
	}
	return ret;
}

/* It takes all of the new settings or none. */
static void reload(struct daemon *d)
{
	struct daemon_config new = {};
	const char *change = NULL;
	struct error why;
	int ret = d->options->configure(&new, d->options->data, &why);

	if (!ret)
		change = !strlist_same_set(&new.recipe.events, &d->config.recipe.events) ? "event" :
			 recipe_find_change(&new.recipe, &d->config.recipe, fixed);
	if (change)
		ret = error_set(&why, -EINVAL, "a change of '%s' takes a restart", change);
	if (!ret && !same_text(new.listen, d->config.listen))
		ret = publisher_listen(&d->publisher, new.listen, &why);
	if (ret) {
		error_format(&why, "keeping the old settings: %s", why.msg);
		publisher_fail(&d->publisher, FAILURE_RELOAD, &why);
		config_clear(&new);
	} else {
		config_clear(&d->config);
		d->config = new;
		log_line(LOG_INFO, "reloaded the settings");
	}
	publisher_update(&d->publisher);
}

/* A reload leaves the window running. Returns the requests that cut it short. */
static unsigned int wait_until(struct daemon *d, double deadline)
{
	unsigned int requests;

	do {
		requests = signals_wait(deadline);
		if (requests & REQUEST_RELOAD)
			reload(d);
	} while (requests == REQUEST_RELOAD);
	return requests & ~REQUEST_RELOAD;
}

static enum activity activity(const struct daemon *d)
{
	if (d->mode == MODE_WATCHING)
		return d->watcher.watch == WATCH_SURVEYING ? ACTIVITY_INQUIRING : ACTIVITY_WATCHING;
	return d->learner.step.phase == PHASE_MODEL ? ACTIVITY_LEARNING : ACTIVITY_SURVEYING;
}

static double window_length_s(const struct daemon_config *config, enum phase phase)
{
	if (phase == PHASE_MODEL)
		return config->interval_s;
	return (phase == PHASE_DILATION ? DILATION_LENGTH : 1) * config->survey_interval_s;
}

static int run_window(struct daemon *d, unsigned int *requests, struct error *err)
{
	struct source *source = d->options->source;
	int ret = d->mode == MODE_UNREADY ? start_learning(d, err) : 0;
	struct step step;

	if (ret)
		return ret;
	step = d->mode == MODE_WATCHING ? watcher_step(&d->watcher) : d->learner.step;
	ret = source->begin(source, &step.probes, err);
	if (ret)
		return ret;
	windows_log_notes(&d->windows);
	d->publisher.status.activity = activity(d);
	publisher_update(&d->publisher);

	*requests = wait_until(d, clock_now() + window_length_s(&d->config, step.phase));
	if (*requests)
		return 0;
	ret = source->end(source, step.phase, err);
	if (ret)
		return ret;
	d->has_worked = true;
	d->publisher.status.window_time = (double)time(NULL);
	return d->mode == MODE_WATCHING ? take_to_test(d, err) : take_to_learn(d, err);
}

static int run_windows(struct daemon *d, struct error *err)
{
	unsigned int requests;

	do {
		int ret;

		requests = 0;
		ret = run_window(d, &requests, err);
		if (ret && !d->has_worked)
			return ret;
		if (ret) {
			publisher_fail(&d->publisher, FAILURE_PULL, err);
			publisher_update(&d->publisher);
			requests = wait_until(d, clock_now() + d->config.interval_s);
		}
		if (requests & REQUEST_RELEARN)
			relearn(d);
	} while (!(requests & REQUEST_STOP));
	return state_save(&d->state, err);
}

static int start(struct daemon *d, struct error *err)
{
	const struct daemon_options *options = d->options;
	int ret = signals_catch(err) ?: options->configure(&d->config, options->data, err) ?:
		  state_open(&d->state, d->config.state, err);

	if (ret)
		return ret;
	if (d->state.rec)
		state_get_alert(&d->state, &d->publisher.status.alert);
	if (options->relearn)
		relearn(d);
	ret = d->state.rec && !options->relearn ? resume(d, err) : start_learning(d, err);
	d->publisher.status.activity = activity(d);
	return ret ?: publisher_listen(&d->publisher, d->config.listen, err);
}

int daemon_run(const struct daemon_options *options, struct error *err)
{
	struct daemon d = { .options = options, .windows.source = options->source };
	int ret;

	publisher_init(&d.publisher);
	d.watcher = (struct watcher){
		.config = &d.config,
		.windows = &d.windows,
		.state = &d.state,
		.status = &d.publisher.status,
	};
	ret = start(&d, err) ?: run_windows(&d, err);

	stop_measuring(&d);
	publisher_clear(&d.publisher);
	state_close(&d.state);
	config_clear(&d.config);
	return ret;
}
