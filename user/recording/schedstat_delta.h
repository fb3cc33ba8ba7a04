/* SPDX-License-Identifier: GPL-2.0 */
/* From readings of /proc/schedstat to what happened between them. */
#ifndef FNCOST_RECORDING_SCHEDSTAT_DELTA_H
#define FNCOST_RECORDING_SCHEDSTAT_DELTA_H

#include "recording/schedstat.h"
#include "util/api.h"

/*
 * Set @step to what was gained from @before to @after, allowing for counters
 * that wrapped, domains that were rebuilt, and CPUs that came or went. A CPU
 * that @after marks as partial has been offline, whatever the numbers say.
 *
 * @after is given the last values of the CPUs that it lacks, so that it can be
 * the next step's @before. Fails if the two are not of one boot, in that order.
 */
int schedstat_step(const struct schedstat *before, struct schedstat *after,
		   struct schedstat **step, struct error *err);

#endif
