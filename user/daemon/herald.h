/* SPDX-License-Identifier: GPL-2.0 */
/* Tells the log, the metrics and the user's command what the daemon's status is. */
#ifndef FNCOST_DAEMON_HERALD_H
#define FNCOST_DAEMON_HERALD_H

#include "daemon/notifier.h"
#include "daemon/server.h"

struct herald {
	struct status status;
	struct board board;
	struct server *server;
	struct notifier notifier;
	struct error last_failure[NR_FAILURES];
};

void herald_init(struct herald *herald);
void herald_clear(struct herald *herald);
/* Serve the metrics there, or nowhere if @address is NULL. An error changes nothing. */
int herald_listen(struct herald *herald, const char *address, struct error *err);
void herald_post(struct herald *herald);
/* Count a failure, and log it, though not in window after window. */
void herald_fail(struct herald *herald, enum operation failure, const struct error *why);
/* The status's alert has started, or else ended for that @reason. @command may be NULL. */
void herald_announce(struct herald *herald, const char *command, const char *reason);

#endif
