/* SPDX-License-Identifier: GPL-2.0 */
/* The running kernel, as a source of windows. */
#ifndef FNCOST_DAEMON_LIVE_H
#define FNCOST_DAEMON_LIVE_H

#include "daemon/source.h"

struct live {
	struct source source;
	struct meter_options options;
	const struct strlist *events;
	struct meter meter;
};

/* What @options points to, and @events, have to outlive it. */
void live_init(struct live *live, const struct meter_options *options,
	       const struct strlist *events);

#endif
