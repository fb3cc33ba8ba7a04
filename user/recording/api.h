/* SPDX-License-Identifier: GPL-2.0 */
/* The recording in memory. */
#ifndef FNCOST_RECORDING_API_H
#define FNCOST_RECORDING_API_H

#include "recording/bounds.h"
#include "recording/cmdline.h"
#include "recording/counters.h"
#include "recording/direction.h"
#include "recording/findings.h"
#include "recording/frames.h"
#include "recording/metric.h"
#include "recording/recording.h"
#include "recording/redact.h"
#include "recording/schedstat.h"
#include "recording/schedstat_delta.h"
#include "recording/series.h"
#include "recording/spelling.h"
#include "recording/totals.h"
#include "recording/unit.h"

#endif
