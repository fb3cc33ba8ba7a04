/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_MODEL_REPRICED_H
#define FNCOST_ANALYSIS_MODEL_REPRICED_H

#include "recording/recording.h"

/*
 * A view of @rec in which a survey run takes what its calls were timed at, clocks
 * aside. A machine that is often idle has most of its calls sampled, and then a
 * small error in the probes' cost outweighs the time that is left without them.
 */
struct recording repriced_view(const struct recording *rec);
void repriced_clear(struct recording *view);

#endif
