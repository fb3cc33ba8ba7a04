/* SPDX-License-Identifier: GPL-2.0 */
/* Events' names, and which of them can be counted together. */
#ifndef FNCOST_COLLECT_PMU_API_H
#define FNCOST_COLLECT_PMU_API_H

#include "collect/pmu/event_names.h"
#include "collect/pmu/events.h"
#include "collect/pmu/pmu.h"

#endif
