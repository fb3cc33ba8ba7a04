/* SPDX-License-Identifier: GPL-2.0 */
/* Pairing the functions of two sets of runs. */
#ifndef FNCOST_ANALYSIS_BLAME_SUBJECTS_H
#define FNCOST_ANALYSIS_BLAME_SUBJECTS_H

#include "analysis/blame/contrast.h"

/* Takes over both lists. It only pairs the functions up: see effects_measure(). */
void contrast_init(struct contrast *contrast, struct runs base, struct runs new);

#endif
