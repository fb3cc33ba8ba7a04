/* SPDX-License-Identifier: GPL-2.0 */
/* Whether two profiles' figures differ. Profiles have many, so pass the result to fdr_cutoff(). */
#ifndef FNCOST_ANALYSIS_PROFILE_MEAN_CHANGE_H
#define FNCOST_ANALYSIS_PROFILE_MEAN_CHANGE_H

#include "analysis/profile/costs.h"

#define Z_95 1.96
#define MEAN_CHANGE_FDR 0.01

/* The p-value, or NAN. @drift is the sd of a difference that the two errors do not show. */
double mean_change_p(struct profile_mean base, struct profile_mean now, double drift, double df);

#endif
