/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RECORDING_LOAD_H
#define FNCOST_RECORDING_LOAD_H

#include "recording/recording.h"
#include "util/error.h"

/* Read a recording or a Runs CSV, told apart by content. It has at least one run. */
int recording_load(const char *path, struct recording **rec, struct error *err);

/* Whether @fd is a file, and not a pipe, that starts as SQLite's do. */
bool recording_is_database(int fd);

#endif
