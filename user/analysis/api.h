/* SPDX-License-Identifier: GPL-2.0 */
/* A command's whole analysis: recordings in, a result out. No I/O. */
#ifndef FNCOST_ANALYSIS_API_H
#define FNCOST_ANALYSIS_API_H

#include "analysis/alternation.h"
#include "analysis/check.h"
#include "analysis/compare.h"
#include "analysis/history.h"
#include "analysis/merge.h"
#include "analysis/result.h"

#endif
