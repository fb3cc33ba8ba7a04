/* SPDX-License-Identifier: GPL-2.0 */
/* Functions that one kernel has under another name than the other. */
#ifndef FNCOST_ANALYSIS_BLAME_RENAMES_H
#define FNCOST_ANALYSIS_BLAME_RENAMES_H

#include "analysis/blame/contrast.h"

/* Join each subject that only BASE's kernel has with the one that stands in its place in NEW's. */
void renames_join(struct contrast *contrast);

#endif
