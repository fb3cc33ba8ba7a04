/* SPDX-License-Identifier: GPL-2.0 */
/* The analyses that join those of the folders below. */
#ifndef FNCOST_ANALYSIS_ANALYSIS_H
#define FNCOST_ANALYSIS_ANALYSIS_H

#include "analysis/check.h"
#include "analysis/compare.h"
#include "analysis/differences.h"
#include "analysis/history.h"
#include "analysis/merge.h"
#include "analysis/result.h"

#endif
