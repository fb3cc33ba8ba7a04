/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What each call costs. Some were timed. For the rest, the stacks say where the time
 * went, and the counts on how many calls.
 */
#ifndef FNCOST_ANALYSIS_PROFILE_APPORTION_H
#define FNCOST_ANALYSIS_PROFILE_APPORTION_H

#include "analysis/runs/api.h"

/*
 * Stacks miss time with interrupts off. But a function that was not among the hottest took
 * little: this part of a run is the sd of its time, where that is set against timed calls.
 */
#define UNTIMED_ERROR 0.0025

bool has_timed_calls(const struct recording *rec);
/*
 * Replace @runs by copies that have the samples and edges of the timing and profile runs. Each
 * of those goes into one of @runs, so the costs scatter as measurements do, and a run that
 * gets none has no samples. A sample whose CPU time is from the stacks has 0 for "samples".
 * With @only_stacks all CPU times are, as is needed against a recording that timed nothing.
 */
void apportion_costs(struct runs *runs, bool only_stacks);
/* The runs of @rec that tell most about calls, with the costs of any timing runs. */
struct runs runs_with_costs(const struct recording *rec, const struct recording *other);

#endif
