/* SPDX-License-Identifier: GPL-2.0 */
/* How far NEW's runs lie from BASE's, and whether that is a regression. */
#ifndef FNCOST_ANALYSIS_VERDICT_VERDICT_H
#define FNCOST_ANALYSIS_VERDICT_VERDICT_H

#include "analysis/verdict/decision.h"
#include "analysis/verdict/early_exit.h"
#include "analysis/verdict/metric_changes.h"
#include "analysis/verdict/response.h"
#include "analysis/verdict/sample_size.h"
#include "analysis/verdict/split.h"

#endif
