// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "daemon/herald.h"
#include "daemon/log.h"
#include "render/doc/text.h"

void herald_init(struct herald *herald)
{
	*herald = (struct herald){
		.status = { .window_time = NAN, .change_pct = NAN, .noise_pct = NAN, .level_pct = NAN },
	};
}

void herald_clear(struct herald *herald)
{
	server_stop(herald->server);
	board_clear(&herald->board);
}

int herald_listen(struct herald *herald, const char *address, struct error *err)
{
	struct server *server = NULL;
	int ret;

	board_post(&herald->board, &herald->status);
	ret = address ? server_start(address, &herald->board, &server, err) : 0;
	if (ret)
		return ret;
	server_stop(herald->server);
	herald->server = server;
	return 0;
}

void herald_post(struct herald *herald)
{
	struct error why;

	if (notifier_reap(&herald->notifier, &why))
		herald_fail(herald, FAILURE_COMMAND, &why);
	if (herald->server)
		board_post(&herald->board, &herald->status);
}

void herald_fail(struct herald *herald, enum operation failure, const struct error *why)
{
	/* These two can recur in every window. */
	bool chatty = failure == FAILURE_PULL || failure == FAILURE_SAVE;

	herald->status.failures[failure]++;
	if (!chatty || strcmp(herald->last_failure[failure].msg, why->msg))
		log_line(LOG_ERR, "%s", why->msg);
	herald->last_failure[failure] = *why;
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

void herald_announce(struct herald *herald, const char *command, const char *reason)
{
	const struct alert *alert = &herald->status.alert;
	struct error why;

	herald_post(herald);
	if (alert->firing)
		log_alert(alert);
	else
		log_line(LOG_NOTICE, "cleared: %s", reason);
	if (command && notifier_start(&herald->notifier, command, alert->firing ? "alert" : "clear",
				      alert, &why))
		herald_fail(herald, FAILURE_COMMAND, &why);
}
