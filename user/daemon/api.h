/* SPDX-License-Identifier: GPL-2.0 */
/* The service that learns a machine's baseline and watches for changes. */
#ifndef FNCOST_DAEMON_API_H
#define FNCOST_DAEMON_API_H

#include "daemon/daemon.h"
#include "daemon/live.h"

#endif
