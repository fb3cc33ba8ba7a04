/* SPDX-License-Identifier: GPL-2.0 */
/* What calls cost where none was timed: the stacks say where the time went, and the counts on how many. */
#ifndef FNCOST_ANALYSIS_PROFILE_APPORTION_H
#define FNCOST_ANALYSIS_PROFILE_APPORTION_H

#include "analysis/runs/api.h"

/*
 * The survey runs of @rec, with samples and edges that are worked out from its profile runs.
 * Each profile run goes into one survey run, so they scatter as measurements do, and survey
 * runs that get none have no samples. The profile must be of time.
 */
struct runs apportion_survey(const struct recording *rec);

#endif
