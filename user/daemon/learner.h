/* SPDX-License-Identifier: GPL-2.0 */
/* Drives a campaign over windows of the whole machine, to gather a baseline. */
#ifndef FNCOST_DAEMON_LEARNER_H
#define FNCOST_DAEMON_LEARNER_H

#include "daemon/config.h"
#include "daemon/windows.h"

struct learner {
	const struct daemon_config *config;
	struct windows *windows;
	struct campaign campaign;	/* its model is pruned at the end */
	struct step step;		/* the next window */
	double user_s[NR_PHASES];
	size_t model_windows;		/* that had user_s[PHASE_MODEL] */
	bool done;
};

/* @windows is open and empty. */
int learner_start(struct learner *learner, const struct daemon_config *config,
		  struct windows *windows, struct error *err);
void learner_clear(struct learner *learner);
/* How many it takes in all. */
size_t learner_windows(const struct learner *learner);
/* Keep or drop the last window, which is not idle. After an error, start afresh. */
int learner_take(struct learner *learner, struct error *err);
/* Once it is done: the user time of a mean model window, and what the model is good for. */
double learner_user_s(const struct learner *learner);
double learner_resolution_pct(const struct learner *learner);

#endif
