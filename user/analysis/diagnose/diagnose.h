/* SPDX-License-Identifier: GPL-2.0 */
/* What the hardware events of two recordings say about each function. */
#ifndef FNCOST_ANALYSIS_DIAGNOSE_DIAGNOSE_H
#define FNCOST_ANALYSIS_DIAGNOSE_DIAGNOSE_H

#include "analysis/diagnose/diagnosis.h"
#include "analysis/diagnose/event_meaning.h"

#endif
