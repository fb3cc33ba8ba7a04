/* SPDX-License-Identifier: GPL-2.0 */
/* The service: take a window, learn from it or test it, tell the world, and again. */
#ifndef FNCOST_DAEMON_DAEMON_H
#define FNCOST_DAEMON_DAEMON_H

#include "daemon/config.h"
#include "daemon/source.h"

struct daemon_options {
	struct source *source;
	/* Called at the start and on SIGHUP. The daemon clears @config, even after an error. */
	int (*configure)(struct daemon_config *config, void *data, struct error *err);
	void *data;
	bool relearn;		/* whatever the state file holds */
};

/* Returns 0 after SIGINT or SIGTERM. Once a window has been taken, errors are only logged. */
int daemon_run(const struct daemon_options *options, struct error *err);

#endif
