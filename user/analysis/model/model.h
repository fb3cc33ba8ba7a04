/* SPDX-License-Identifier: GPL-2.0 */
/* A run's time as a function of its counts, and which functions to count. */
#ifndef FNCOST_ANALYSIS_MODEL_MODEL_H
#define FNCOST_ANALYSIS_MODEL_MODEL_H

#include "analysis/model/baseline.h"
#include "analysis/model/build.h"
#include "analysis/model/extrapolation.h"
#include "analysis/model/prediction.h"
#include "analysis/model/select.h"
#include "analysis/model/static_score.h"

#endif
