/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the log, the metrics and the user's command what the daemon's status is. */
#ifndef FNCOST_DAEMON_PUBLISHER_H
#define FNCOST_DAEMON_PUBLISHER_H

#include "daemon/notifier.h"
#include "daemon/server.h"

struct publisher {
	struct status status;
	struct server *server;
	struct notifier notifier;
	struct error last_failure[NR_FAILURES];
};

void publisher_init(struct publisher *publisher);
void publisher_clear(struct publisher *publisher);
/* Serve the metrics there, or nowhere if @address is NULL. An error changes nothing. */
int publisher_listen(struct publisher *publisher, const char *address, struct error *err);
void publisher_update(struct publisher *publisher);
/* Count a failure, and log it, though not in window after window. */
void publisher_fail(struct publisher *publisher, enum operation failure, const struct error *why);
/* The status's alert has started, or else ended for that @reason. @command may be NULL. */
void publisher_announce(struct publisher *publisher, const char *command, const char *reason);

#endif
