/* SPDX-License-Identifier: GPL-2.0 */
/* How far boots of one kernel differ in their time, before any of them is looked at. */
#ifndef FNCOST_ANALYSIS_BOOT_MARGIN_H
#define FNCOST_ANALYSIS_BOOT_MARGIN_H

#include "recording/recording.h"

/* The log ratio that the means of so many boots exceed one time in 40. */
double boot_margin(size_t nr_base, size_t nr_new);
/* Whether its clock counts instructions, so that it has no luck. */
bool boot_is_exact(const struct boot *boot);

#endif
