/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_DAEMON_CONFIG_FILE_H
#define FNCOST_DAEMON_CONFIG_FILE_H

#include "recording/api.h"
#include "util/api.h"

/* Add each "KEY = VALUE" line of the file to @options. */
int config_file_read(const char *path, struct facts *options, struct error *err);

#endif
