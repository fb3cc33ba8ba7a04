/* SPDX-License-Identifier: GPL-2.0 */
/* The text of /proc/schedstat, as the kernel prints it or as it arrives in a mail. */
#ifndef FNCOST_IMPORT_SCHEDSTAT_PARSE_H
#define FNCOST_IMPORT_SCHEDSTAT_PARSE_H

#include "recording/api.h"
#include "util/api.h"

/* A text can hold several, one after the other. */
struct sched_readings {
	struct schedstat **items;
	size_t nr;
};

/*
 * Add the readings in @size bytes of @data, which can be anything, and need no
 * NUL after them. There is at least one, or a message that gives the line and
 * the cause but not the file. Clear @readings even then.
 */
int schedstat_parse(struct sched_readings *readings, const char *data, size_t size,
		    struct error *err);
void sched_readings_clear(struct sched_readings *readings);

/* The CPUs that are in the widest domain of some CPU, and yet have no line. */
struct cpulist schedstat_unlisted_cpus(const struct schedstat *stat);

#endif
