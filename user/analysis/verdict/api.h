/* SPDX-License-Identifier: GPL-2.0 */
/* Whether NEW is slower than BASE, with the boot as the unit. */
#ifndef FNCOST_ANALYSIS_VERDICT_API_H
#define FNCOST_ANALYSIS_VERDICT_API_H

#include "analysis/verdict/decision.h"
#include "analysis/verdict/early_exit.h"
#include "analysis/verdict/fixed_time.h"
#include "analysis/verdict/metric_changes.h"
#include "analysis/verdict/sample_size.h"
#include "analysis/verdict/verdict.h"

#endif
