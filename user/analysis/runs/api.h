/* SPDX-License-Identifier: GPL-2.0 */
/* Which runs of a recording count, as plain tables of times and calls. */
#ifndef FNCOST_ANALYSIS_RUNS_API_H
#define FNCOST_ANALYSIS_RUNS_API_H

#include "analysis/runs/boots.h"
#include "analysis/runs/dataset.h"
#include "analysis/runs/durations.h"
#include "analysis/runs/overhead.h"
#include "analysis/runs/overlap.h"
#include "analysis/runs/run_list.h"
#include "analysis/runs/run_table.h"
#include "analysis/runs/runs.h"
#include "analysis/runs/substitute.h"
#include "analysis/runs/time_driven.h"
#include "analysis/runs/work.h"

#endif
