// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/address.h"
#include "util/api.h"

static bool parse_host(union address *address, char *host, uint16_t port)
{
	size_t length = strlen(host);

	if (host[0] == '[' && host[length - 1] == ']') {
		host[length - 1] = '\0';
		address->in6.sin6_family = AF_INET6;
		address->in6.sin6_port = htons(port);
		return inet_pton(AF_INET6, host + 1, &address->in6.sin6_addr) == 1;
	}
	address->in.sin_family = AF_INET;
	address->in.sin_port = htons(port);
	address->in.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	return !length || !strcmp(host, "localhost") ||
	       inet_pton(AF_INET, host, &address->in.sin_addr) == 1;
}

int address_parse(union address *address, const char *text, struct error *err)
{
	const char *colon = strrchr(text, ':'), *digits = colon ? colon + 1 : text;
	unsigned long port = strtoul(digits, NULL, 10);
	char *host;
	bool valid;

	memset(address, 0, sizeof(*address));
	if (strchr(text, '/')) {
		if (strlen(text) >= sizeof(address->un.sun_path))
			return error_set(err, -ENAMETOOLONG,
					 "--listen: the path of a socket has at most %zu bytes",
					 sizeof(address->un.sun_path) - 1);
		address->un.sun_family = AF_UNIX;
		memcpy(address->un.sun_path, text, strlen(text) + 1);
		return 0;
	}
	host = xasprintf("%.*s", colon ? (int)(colon - text) : 0, text);
	valid = *digits && !digits[strspn(digits, "0123456789")] && port <= UINT16_MAX &&
		parse_host(address, host, (uint16_t)port);
	free(host);
	return valid ? 0 : error_set(err, -EINVAL,
				     "--listen takes PORT, IP:PORT, [IPV6]:PORT or the /path of a socket, not '%s'",
				     text);
}

char *address_format(const union address *address)
{
	char host[INET6_ADDRSTRLEN];

	if (address->any.sa_family == AF_UNIX)
		return xstrdup(address->un.sun_path);
	if (address->any.sa_family == AF_INET6)
		return xasprintf("[%s]:%u",
				 inet_ntop(AF_INET6, &address->in6.sin6_addr, host, sizeof(host)),
				 ntohs(address->in6.sin6_port));
	return xasprintf("%s:%u", inet_ntop(AF_INET, &address->in.sin_addr, host, sizeof(host)),
			 ntohs(address->in.sin_port));
}

/* A daemon that was killed leaves its socket behind. Anything else there is left alone. */
static void remove_dead_socket(const union address *address)
{
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	struct stat st;

	if (fd < 0)
		return;
	if (!lstat(address->un.sun_path, &st) && S_ISSOCK(st.st_mode) &&
	    connect(fd, &address->any, sizeof(address->un)) && errno == ECONNREFUSED)
		unlink(address->un.sun_path);
	close(fd);
}

int address_listen(union address *address, struct error *err)
{
	int fd, ret, on = 1, family = address->any.sa_family;
	socklen_t size = sizeof(*address);
	char *name;

	if (family == AF_UNIX) {
		remove_dead_socket(address);
		size = sizeof(address->un);
	}
	fd = socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (fd >= 0 && !setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) &&
	    !bind(fd, &address->any, size) && !listen(fd, SOMAXCONN) &&
	    !getsockname(fd, &address->any, &size))
		return fd;

	ret = -errno;
	if (fd >= 0)
		close(fd);
	name = address_format(address);
	error_format(err, "cannot listen on %s: %s; give --listen another address", name,
		     strerror(-ret));
	free(name);
	return ret;
}
