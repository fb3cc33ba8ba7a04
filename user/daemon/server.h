/* SPDX-License-Identifier: GPL-2.0 */
/* Serves a board as /metrics, from a thread of its own. */
#ifndef FNCOST_DAEMON_SERVER_H
#define FNCOST_DAEMON_SERVER_H

#include "daemon/board.h"
#include "util/error.h"

struct server;

int server_start(const char *address, struct board *board, struct server **server,
		 struct error *err);
/* @server may be NULL. */
void server_stop(struct server *server);

#endif
