/* SPDX-License-Identifier: GPL-2.0 */
/* The daemon's test of each window against its baseline. */
#ifndef FNCOST_ANALYSIS_WATCH_API_H
#define FNCOST_ANALYSIS_WATCH_API_H

#include "analysis/watch/attribution.h"
#include "analysis/watch/cusum.h"
#include "analysis/watch/prune.h"
#include "analysis/watch/status.h"
#include "analysis/watch/user_ticks.h"
#include "analysis/watch/window_model.h"

#endif
