/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers a baseline in a feed's recording: survey, dilation, and lightly probed windows. */
#ifndef FNCOST_DAEMON_LEARNER_H
#define FNCOST_DAEMON_LEARNER_H

#include "daemon/config.h"
#include "daemon/feed.h"

#define LEARNER_DILATION_WINDOWS 4

struct learner {
	const struct daemon_config *config;
	struct feed *feed;
	enum phase phase;
	unsigned int dilate_ns;
	double user_s[NR_PHASES];
	size_t windows[NR_PHASES];	/* that had it */
	struct probe_set model;	/* the candidates for it */
	bool done;
};

void learner_init(struct learner *learner, const struct daemon_config *config, struct feed *feed);
void learner_clear(struct learner *learner);
struct order learner_order(const struct learner *learner);
/* Keep or drop the feed's latest window, which is not idle. After an error, start afresh. */
int learner_take(struct learner *learner, struct error *err);
/* Once it is done: the user time of a mean model window, and what the model is good for. */
double learner_user_s(const struct learner *learner);
double learner_resolution_pct(const struct learner *learner);

#endif
