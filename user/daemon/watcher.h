/* SPDX-License-Identifier: GPL-2.0 */
/* Tests windows against the baseline, and decides when an alert starts and ends. */
#ifndef FNCOST_DAEMON_WATCHER_H
#define FNCOST_DAEMON_WATCHER_H

#include "analysis/watch/api.h"
#include "daemon/backoff.h"
#include "daemon/config.h"
#include "daemon/model_map.h"
#include "daemon/windows.h"

enum watch_state {
	WATCH_TESTING,		/* a lasting departure gets a survey */
	WATCH_SURVEYING,
	WATCH_UNEXPLAINED,	/* that found nothing: alert if the departure lasts once more */
	WATCH_NOT_KERNEL,	/* that blamed the load or the machine */
};

struct watcher {
	const struct daemon_config *config;
	struct windows *windows;
	struct state *state;
	struct status *status;
	struct model_map map;
	struct cusum departure;
	struct cusum below_level;	/* below this boot's level */
	struct user_ticks ticks;
	enum watch_state watch;
	struct campaign survey;
	struct step survey_step;	/* its next window */
	unsigned int survey_windows;	/* idle ones included */
	struct backoff holdoff;		/* before the next survey */
	double excess_s;		/* over the threshold since the last, by the ticks' account */
	double user_s;			/* in the same windows */
	uint64_t unfamiliar;		/* windows since one was tested */
};

/* Fill in the first four members before. Clear the watcher even if this fails. */
int watcher_start(struct watcher *watcher, struct error *err);
void watcher_clear(struct watcher *watcher);
struct step watcher_step(const struct watcher *watcher);
/* Deal with the last window, and update the status: its alert above all. */
int watcher_take(struct watcher *watcher, struct error *err);

#endif
