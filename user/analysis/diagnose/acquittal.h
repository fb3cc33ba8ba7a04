/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_DIAGNOSE_ACQUITTAL_H
#define FNCOST_ANALYSIS_DIAGNOSE_ACQUITTAL_H

#include "recording/recording.h"

/*
 * Where nobody sets the load, work can rise during dilation by chance. Take
 * FUNCTION_CLOCK off each busy function that was as large a part of the calls
 * in some survey run as it was in dilation. Returns how many those are.
 */
int acquittal_unmark(struct recording *rec);

#endif
