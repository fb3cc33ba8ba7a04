/* SPDX-License-Identifier: GPL-2.0 */
/* Run time as a function of call counts, and the choice of those functions. */
#ifndef FNCOST_ANALYSIS_MODEL_API_H
#define FNCOST_ANALYSIS_MODEL_API_H

#include "analysis/model/baseline.h"
#include "analysis/model/extrapolation.h"
#include "analysis/model/fit.h"
#include "analysis/model/model.h"
#include "analysis/model/prediction.h"
#include "analysis/model/select.h"
#include "analysis/model/static_score.h"
#include "analysis/model/validate.h"

#endif
