/* SPDX-License-Identifier: GPL-2.0 */
/* What the daemon is asked to do, by signal. */
#ifndef FNCOST_DAEMON_SIGNALS_H
#define FNCOST_DAEMON_SIGNALS_H

#include "util/api.h"

enum request {
	REQUEST_STOP = 1 << 0,
	REQUEST_RELOAD = 1 << 1,
	REQUEST_RELEARN = 1 << 2,
};

int signals_catch(struct error *err);
/* The requests since the last call. If there are none, wait for one until @deadline. */
unsigned int signals_wait(double deadline);

#endif
