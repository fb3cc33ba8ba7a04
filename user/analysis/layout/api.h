/* SPDX-License-Identifier: GPL-2.0 */
/* What moved between two builds, and what that does to the instruction cache. */
#ifndef FNCOST_ANALYSIS_LAYOUT_API_H
#define FNCOST_ANALYSIS_LAYOUT_API_H

#include "analysis/layout/layout.h"

#endif
