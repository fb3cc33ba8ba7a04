/* SPDX-License-Identifier: GPL-2.0 */
/* Further calls of a function are the doing of the caller that makes them. */
#ifndef FNCOST_ANALYSIS_BLAME_CALLERS_H
#define FNCOST_ANALYSIS_BLAME_CALLERS_H

#include "analysis/blame/contrast.h"

/*
 * After effects_measure(): move each subject's volume to the callers that
 * changed how often they call it. What no such caller accounts for stays.
 */
void callers_take_volume(struct contrast *contrast);

#endif
