/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Other times for survey runs. Most of such a run is probes, so a small error in their price
 * can outweigh the time that is left without them.
 */
#ifndef FNCOST_ANALYSIS_RUNS_SUBSTITUTE_H
#define FNCOST_ANALYSIS_RUNS_SUBSTITUTE_H

#include "analysis/runs/run_list.h"

/*
 * The seconds of each run if every call took its function's median self time, time-driven
 * functions aside; for free(). 0 where no call was sampled.
 */
double *runs_sampled_times(const struct runs *runs);
/* Give the runs those times, where there are any. The recording stays as it is. */
void runs_use_sampled_times(struct runs *runs);
/*
 * Give each the median time of the bare runs with its parameters, or else leave it out.
 * Returns what the probes had added to those times, in percent.
 */
double runs_use_bare_times(struct runs *runs);

#endif
