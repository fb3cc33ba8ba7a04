/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_BLAME_EFFECTS_H
#define FNCOST_ANALYSIS_BLAME_EFFECTS_H

#include "analysis/blame/contrast.h"

/*
 * Estimate what each subject adds to the change. The errors allow for the drift
 * between two boots, which the runs of one boot do not show.
 */
void effects_measure(struct contrast *contrast);

#endif
