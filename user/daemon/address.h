/* SPDX-License-Identifier: GPL-2.0 */
/* The addresses of --listen: PORT on loopback, IP:PORT, [IP]:PORT, or a path with a slash. */
#ifndef FNCOST_DAEMON_ADDRESS_H
#define FNCOST_DAEMON_ADDRESS_H

#include <netinet/in.h>
#include <sys/un.h>

#include "util/api.h"

union address {
	struct sockaddr any;
	struct sockaddr_un un;
	struct sockaddr_in in;
	struct sockaddr_in6 in6;
};

int address_parse(union address *address, const char *text, struct error *err);
/* For free(). */
char *address_format(const union address *address);
/* Returns the socket, or a negative errno. A port of 0 becomes the one that was given out. */
int address_listen(union address *address, struct error *err);

#endif
