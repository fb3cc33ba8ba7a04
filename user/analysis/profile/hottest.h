/* SPDX-License-Identifier: GPL-2.0 */
/* The functions whose calls are worth timing. */
#ifndef FNCOST_ANALYSIS_PROFILE_HOTTEST_H
#define FNCOST_ANALYSIS_PROFILE_HOTTEST_H

#include "analysis/runs/api.h"

#define MAX_HOTTEST 256

/* Those that took the most CPU time with their callees in @runs, or slept longest. In no order. */
struct probe_set hottest_find(const struct runs *runs);

#endif
