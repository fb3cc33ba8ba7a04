// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <urcu/urcu-bp.h>

#include "daemon/address.h"
#include "daemon/log.h"
#include "daemon/server.h"
#include "render/api.h"
#include "util/api.h"

#define MAX_CONNECTIONS 256U
/* The library accepts nobody at its limit, so leave room for those that are being closed. */
#define MAX_CLIENTS (MAX_CONNECTIONS - 16)
#define CONNECTION_BYTES ((size_t)16384)
#define IDLE_TIMEOUT_S 10U

/* Shared by the "bulletproof" flavour of RCU, since the reader is a library's thread. */
struct snapshot {
	struct rcu_head rcu;
	struct status status;
};

struct server {
	struct snapshot *latest;
	struct MHD_Daemon *http;
	union address address;
	struct MHD_Connection *clients[MAX_CLIENTS];	/* oldest first; the library's thread's */
	size_t nr_clients;
};

static void free_snapshot(struct rcu_head *rcu)
{
	free(caa_container_of(rcu, struct snapshot, rcu));
}

void server_update(struct server *server, const struct status *status)
{
	struct snapshot *old = server->latest, *new = xreallocarray(NULL, 1, sizeof(*new));

	new->status = *status;
	rcu_set_pointer(&server->latest, new);
	if (old)
		urcu_bp_call_rcu(&old->rcu, free_snapshot);
}

static void forget_client(struct server *server, const struct MHD_Connection *connection)
{
	size_t kept = 0;

	for (size_t i = 0; i < server->nr_clients; i++)
		if (server->clients[i] != connection)
			server->clients[kept++] = server->clients[i];
	server->nr_clients = kept;
}

/* A scrape is over in a moment, so the oldest client is the one least likely to be one. */
static void evict_client(struct server *server)
{
	struct MHD_Connection *oldest = server->clients[0];

	shutdown(MHD_get_connection_info(oldest, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
		 SHUT_RDWR);
	forget_client(server, oldest);
}

static void on_connection(void *data, struct MHD_Connection *connection,
			  void **context __attribute__((unused)),
			  enum MHD_ConnectionNotificationCode code)
{
	struct server *server = data;

	if (code == MHD_CONNECTION_NOTIFY_CLOSED) {
		forget_client(server, connection);
		return;
	}
	if (server->nr_clients == MAX_CLIENTS)
		evict_client(server);
	server->clients[server->nr_clients++] = connection;
}

/* Takes over @body. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned int code,
			       const char *type, char *body)
{
	struct MHD_Response *response =
		MHD_create_response_from_buffer(strlen(body), body, MHD_RESPMEM_MUST_COPY);
	enum MHD_Result result;

	free(body);
	if (!response)
		return MHD_NO;
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
	MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
	result = MHD_queue_response(connection, code, response);
	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result send_metrics(struct MHD_Connection *connection, struct server *server)
{
	const char *accept = MHD_lookup_connection_value(connection, MHD_HEADER_KIND,
							 MHD_HTTP_HEADER_ACCEPT);
	enum metrics_format format = accept && strstr(accept, "application/openmetrics-text") ?
				     METRICS_OPENMETRICS : METRICS_PROMETHEUS;
	struct status status;
	char *body = NULL;
	size_t size;
	FILE *out = alloc_checked(open_memstream(&body, &size));

	urcu_bp_read_lock();
	status = rcu_dereference(server->latest)->status;
	urcu_bp_read_unlock();
	metrics_render(out, &status, format);
	fclose(out);
	return respond(connection, MHD_HTTP_OK, metrics_content_type(format), alloc_checked(body));
}

/* Answering as soon as the headers are in makes the library drop any body, and then close. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *url,
				  const char *method, const char *version __attribute__((unused)),
				  const char *body __attribute__((unused)),
				  size_t *body_size __attribute__((unused)),
				  void **context __attribute__((unused)))
{
	if (strcmp(method, MHD_HTTP_METHOD_GET) && strcmp(method, MHD_HTTP_METHOD_HEAD))
		return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "text/plain",
			       xstrdup("Use GET.\n"));
	if (strcmp(url, "/metrics"))
		return respond(connection, MHD_HTTP_NOT_FOUND, "text/plain",
			       xstrdup("The metrics are at /metrics.\n"));
	return send_metrics(connection, server);
}

int server_start(const char *address, const struct status *status, struct server **out,
		 struct error *err)
{
	struct server *server = xcalloc(1, sizeof(*server));
	int fd = address_parse(&server->address, address, err) ?:
		 address_listen(&server->address, err);
	char *name;

	if (fd < 0) {
		free(server);
		return fd;
	}
	server_update(server, status);
	server->http = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
					on_request, server,
					MHD_OPTION_LISTEN_SOCKET, fd,
					MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,
					MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
					MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES,
					MHD_OPTION_CONNECTION_TIMEOUT, IDLE_TIMEOUT_S,
					MHD_OPTION_END);
	if (!server->http) {
		free(server->latest);
		free(server);
		return error_set(err, -EIO, "cannot start the HTTP server on %s: %m", address);
	}
	name = address_format(&server->address);
	log_line(LOG_INFO, "listening on %s", name);
	free(name);
	*out = server;
	return 0;
}

void server_stop(struct server *server)
{
	if (!server)
		return;
	MHD_stop_daemon(server->http);
	if (server->address.any.sa_family == AF_UNIX)
		unlink(server->address.un.sun_path);
	urcu_bp_barrier();
	free(server->latest);
	free(server);
}
