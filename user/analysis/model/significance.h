/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_MODEL_SIGNIFICANCE_H
#define FNCOST_ANALYSIS_MODEL_SIGNIFICANCE_H

#include "analysis/model/fit.h"

/*
 * The columns whose least-squares coefficient has p < 0.05, from the smallest p.
 * If there are too many for the runs, only those that first pass a forward search
 * with Bonferroni's correction are fitted.
 */
struct columns significance_choose(const struct dataset *data);

#endif
