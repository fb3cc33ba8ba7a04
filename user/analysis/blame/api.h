/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that account for a change in time. */
#ifndef FNCOST_ANALYSIS_BLAME_API_H
#define FNCOST_ANALYSIS_BLAME_API_H

#include "analysis/blame/blame.h"
#include "analysis/blame/callers.h"
#include "analysis/blame/cause.h"
#include "analysis/blame/displacement.h"
#include "analysis/blame/effects.h"
#include "analysis/blame/lines.h"
#include "analysis/blame/subjects.h"
#include "analysis/blame/suspects.h"

#endif
