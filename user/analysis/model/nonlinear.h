/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_MODEL_NONLINEAR_H
#define FNCOST_ANALYSIS_MODEL_NONLINEAR_H

#include "analysis/model/stepwise.h"

/* Like stepwise_choose(), for a forest. */
struct columns nonlinear_choose(const struct dataset *data, const struct limits *limits);

#endif
