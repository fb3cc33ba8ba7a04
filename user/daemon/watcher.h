/* SPDX-License-Identifier: GPL-2.0 */
/* Tests windows against the baseline, and decides when an alert starts and ends. */
#ifndef FNCOST_DAEMON_WATCHER_H
#define FNCOST_DAEMON_WATCHER_H

#include "analysis/watch/cusum.h"
#include "analysis/watch/user_ticks.h"
#include "daemon/backoff.h"
#include "daemon/binding.h"
#include "daemon/config.h"
#include "daemon/feed.h"

enum stance {
	STANCE_OPEN,		/* a lasting departure gets an inquiry */
	STANCE_INQUIRING,
	STANCE_DOUBTING,	/* that found nothing: alert if the departure lasts once more */
	STANCE_EXCUSING,	/* that blamed the load or the machine */
};

struct watcher {
	const struct daemon_config *config;
	struct feed *feed;
	struct state *state;
	struct status *status;
	struct binding binding;
	struct cusum departure;
	struct cusum relief;	/* below this boot's level */
	struct user_ticks ticks;
	enum stance stance;
	unsigned int inquiry_windows;	/* idle ones included */
	struct backoff holdoff;		/* before the next inquiry */
	double excess_s;		/* over the threshold since the last, by the ticks' account */
	double user_s;			/* in the same windows */
	uint64_t unfamiliar;		/* windows since one was tested */
};

/* Fill in the first four members before. Clear the watcher even if this fails. */
int watcher_start(struct watcher *watcher, struct error *err);
void watcher_clear(struct watcher *watcher);
struct order watcher_order(const struct watcher *watcher);
/* Deal with the feed's latest window, and update the status: its alert above all. */
int watcher_take(struct watcher *watcher, struct error *err);

#endif
