/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_DAEMON_LOG_H
#define FNCOST_DAEMON_LOG_H

#include <syslog.h>

#include "util/api.h"

/* One escaped line on stderr. The journal is told its @priority, such as LOG_ERR. */
void log_line(int priority, const char *fmt, ...) PRINTF_LIKE(2, 3);

#endif
