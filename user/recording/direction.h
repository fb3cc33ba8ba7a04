/* SPDX-License-Identifier: GPL-2.0 */
/* Which way is better for a metric, as far as the words of its name and unit tell. */
#ifndef FNCOST_RECORDING_DIRECTION_H
#define FNCOST_RECORDING_DIRECTION_H

#include "recording/metric.h"

/* BETTER_UNKNOWN if the words say nothing, or disagree. */
enum metric_better direction_of(const char *name, const char *unit);
/* Whether @name is of a high percentile or a maximum. */
bool direction_is_tail(const char *name);

#endif
