/* SPDX-License-Identifier: GPL-2.0 */
/* The daemon's statistics: a model of the kernel's time, and tests of each window against it. */
#ifndef FNCOST_ANALYSIS_WATCH_WATCH_H
#define FNCOST_ANALYSIS_WATCH_WATCH_H

#include "analysis/watch/attribution.h"
#include "analysis/watch/cusum.h"
#include "analysis/watch/prune.h"
#include "analysis/watch/status.h"
#include "analysis/watch/user_ticks.h"
#include "analysis/watch/window_model.h"

#endif
