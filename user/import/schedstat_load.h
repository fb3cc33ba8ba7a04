/* SPDX-License-Identifier: GPL-2.0 */
/* The files that "fncost sched" reads. */
#ifndef FNCOST_IMPORT_SCHEDSTAT_LOAD_H
#define FNCOST_IMPORT_SCHEDSTAT_LOAD_H

#include "recording/api.h"
#include "util/api.h"

/*
 * Read one recording, or copies of /proc/schedstat in the order in which they
 * were made. Copies become a recording of one run, from the first to the last;
 * a single one counts from the boot. Some run of the result has statistics.
 */
int schedstat_load(char *const *paths, size_t nr_paths, struct recording **rec, struct error *err);

/* Whether @path is a file in the format of a recording. */
bool schedstat_is_recording(const char *path);

#endif
