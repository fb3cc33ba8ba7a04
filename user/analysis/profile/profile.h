/* SPDX-License-Identifier: GPL-2.0 */
/* What each function of one recording costs, and who calls it. */
#ifndef FNCOST_ANALYSIS_PROFILE_PROFILE_H
#define FNCOST_ANALYSIS_PROFILE_PROFILE_H

#include "analysis/profile/costs.h"
#include "analysis/profile/flame.h"
#include "analysis/profile/graph.h"
#include "analysis/profile/overview.h"
#include "analysis/profile/profile_sort.h"
#include "analysis/profile/rates.h"
#include "analysis/profile/stacks.h"

#endif
