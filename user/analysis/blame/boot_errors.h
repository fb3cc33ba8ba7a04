/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_BLAME_BOOT_ERRORS_H
#define FNCOST_ANALYSIS_BLAME_BOOT_ERRORS_H

#include "analysis/blame/contrast.h"

/*
 * Turn each subject's change for one call into that for a run. Take out what the two boots'
 * calibrations differ by, and add the errors that the runs of one boot do not show.
 */
void boot_errors_apply(struct contrast *contrast);

#endif
