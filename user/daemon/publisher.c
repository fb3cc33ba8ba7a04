// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "daemon/log.h"
#include "daemon/publisher.h"
#include "render/doc/api.h"

void publisher_init(struct publisher *publisher)
{
	*publisher = (struct publisher){
		.status = { .window_time = NAN, .change_pct = NAN, .noise_pct = NAN, .level_pct = NAN },
	};
}

void publisher_clear(struct publisher *publisher)
{
	server_stop(publisher->server);
}

int publisher_listen(struct publisher *publisher, const char *address, struct error *err)
{
	struct server *server = NULL;
	int ret = address ? server_start(address, &publisher->status, &server, err) : 0;

	if (ret)
		return ret;
	server_stop(publisher->server);
	publisher->server = server;
	return 0;
}

void publisher_update(struct publisher *publisher)
{
	struct error why;

	if (notifier_reap(&publisher->notifier, &why))
		publisher_fail(publisher, FAILURE_COMMAND, &why);
	if (publisher->server)
		server_update(publisher->server, &publisher->status);
}

void publisher_fail(struct publisher *publisher, enum operation failure, const struct error *why)
{
	/* These two can recur in every window. */
	bool recurs = failure == FAILURE_PULL || failure == FAILURE_SAVE;

	publisher->status.failures[failure]++;
	if (!recurs || strcmp(publisher->last_failure[failure].msg, why->msg))
		log_line(LOG_ERR, "%s", why->msg);
	publisher->last_failure[failure] = *why;
}

static void log_alert(const struct alert *alert)
{
	log_line(LOG_WARNING, "alert: the kernel takes %s longer than the model expects%s",
		 text_percent(alert->change_pct).s,
		 alert->nr_causes ? "" : ", and no one function accounts for it");
	for (size_t i = 0; i < alert->nr_causes; i++) {
		const struct alert_cause *cause = &alert->causes[i];

		log_line(LOG_WARNING, "cause %zu: %s (%s), %s -> %s a call, %s of kernel time", i + 1,
			 cause->function, cause->kind, text_duration(cause->base_ns).s,
			 text_duration(cause->now_ns).s, text_change(cause->kernel_pct).s);
	}
}

void publisher_announce(struct publisher *publisher, const char *command, const char *reason)
{
	const struct alert *alert = &publisher->status.alert;
	struct error why;

	publisher_update(publisher);
	if (alert->firing)
		log_alert(alert);
	else
		log_line(LOG_NOTICE, "cleared: %s", reason);
	if (command && notifier_start(&publisher->notifier, command,
				      alert->firing ? "alert" : "clear", alert, &why))
		publisher_fail(publisher, FAILURE_COMMAND, &why);
}
