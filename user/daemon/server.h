/* SPDX-License-Identifier: GPL-2.0 */
/* Serves the latest status as /metrics, from a thread of its own. */
#ifndef FNCOST_DAEMON_SERVER_H
#define FNCOST_DAEMON_SERVER_H

#include "analysis/watch/api.h"
#include "util/api.h"

struct server;

int server_start(const char *address, const struct status *status, struct server **server,
		 struct error *err);
/* It waits for no scrape, and no scrape waits for it. */
void server_update(struct server *server, const struct status *status);
/* @server may be NULL. */
void server_stop(struct server *server);

#endif
