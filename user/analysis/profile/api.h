/* SPDX-License-Identifier: GPL-2.0 */
/* One recording's costs, by function and by call path. */
#ifndef FNCOST_ANALYSIS_PROFILE_API_H
#define FNCOST_ANALYSIS_PROFILE_API_H

#include "analysis/profile/apportion.h"
#include "analysis/profile/flame.h"
#include "analysis/profile/graph.h"
#include "analysis/profile/hottest.h"
#include "analysis/profile/overview.h"
#include "analysis/profile/places.h"
#include "analysis/profile/profile.h"
#include "analysis/profile/profile_sort.h"
#include "analysis/profile/rates.h"
#include "analysis/profile/stacks.h"

#endif
