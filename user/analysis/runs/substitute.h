/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Other times for survey runs. Most of such a run is probes, so a small error in their price
 * can outweigh the time that is left without them.
 */
#ifndef FNCOST_ANALYSIS_RUNS_SUBSTITUTE_H
#define FNCOST_ANALYSIS_RUNS_SUBSTITUTE_H

#include "analysis/runs/run_list.h"

/*
 * Give each run that has any samples the time that it would take if every call took its
 * function's median self time, time-driven functions aside. The recording stays as it is.
 */
void runs_use_sampled_times(struct runs *runs);
/*
 * Give each the median time of the bare runs with its parameters, or else leave it out.
 * Returns what the probes had added to those times, in percent.
 */
double runs_use_bare_times(struct runs *runs);

#endif
