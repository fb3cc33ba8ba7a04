/* SPDX-License-Identifier: GPL-2.0 */
/* What the further calls of each function cost, where its callers' calls do not explain them. */
#ifndef FNCOST_ANALYSIS_BLAME_VOLUME_H
#define FNCOST_ANALYSIS_BLAME_VOLUME_H

#include "analysis/blame/contrast.h"

/* Once the calls and the charges are measured. Code that only moved is taken out of both. */
void volume_measure(struct contrast *contrast);

#endif
