/* SPDX-License-Identifier: GPL-2.0 */
/* What the probes truly cost. A calibration prices them on one function, with warm caches. */
#ifndef FNCOST_ANALYSIS_RUNS_OVERHEAD_H
#define FNCOST_ANALYSIS_RUNS_OVERHEAD_H

#include "math/api.h"
#include "recording/api.h"

/* The log of the time for equal work in the runs of @phase, over that in the bare runs; or NAN. */
struct estimate overhead_measure(const struct recording *rec, enum phase phase);

#endif
