/* SPDX-License-Identifier: GPL-2.0 */
/* Anomalies in the PMU's counts, and what they are symptoms of. */
#ifndef FNCOST_ANALYSIS_DIAGNOSE_API_H
#define FNCOST_ANALYSIS_DIAGNOSE_API_H

#include "analysis/diagnose/diagnosis.h"

#endif
