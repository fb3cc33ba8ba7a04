/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_MODEL_PRICED_H
#define FNCOST_ANALYSIS_MODEL_PRICED_H

#include "analysis/runs/run_list.h"

/*
 * The kernel time of each run, in seconds, if every call cost its function's
 * median self time; clocks aside. For free(). NULL unless that accounts for most
 * of the runs' times, and for some of how they vary.
 */
double *priced_times(const struct runs *runs);

#endif
