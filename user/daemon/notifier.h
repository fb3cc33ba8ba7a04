/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the user's command when an alert is raised or ends, and never waits for it. */
#ifndef FNCOST_DAEMON_NOTIFIER_H
#define FNCOST_DAEMON_NOTIFIER_H

#include <sys/types.h>

#include "analysis/watch/api.h"
#include "util/api.h"

#define NOTIFIER_SLOTS 8

/* All zeros has nothing running. */
struct notifier {
	struct notice {
		pid_t pid;
		double deadline;
	} running[NOTIFIER_SLOTS];
};

int notifier_start(struct notifier *notifier, const char *command, const char *event,
		   const struct alert *alert, struct error *err);
/* Collect the commands that have ended, and kill those that hang. Fails if one did. */
int notifier_reap(struct notifier *notifier, struct error *err);

#endif
