/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Misses and cycles depend on where a boot placed its memory, and all its runs
 * share that. So a finding that rests on them alone may be no more than luck.
 */
#ifndef FNCOST_ANALYSIS_DIAGNOSE_PLACEMENT_H
#define FNCOST_ANALYSIS_DIAGNOSE_PLACEMENT_H

#include "analysis/diagnose/diagnosis.h"

/* Set may_be_luck in the anomalous functions. */
void placement_mark(struct diagnosis *d);

#endif
