/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RECORDING_SPELLING_H
#define FNCOST_RECORDING_SPELLING_H

#include "recording/recording.h"

/* Give the parameters and metrics of @rec the letter case that they have in @model. */
void spelling_adopt(struct recording *rec, const struct recording *model);

#endif
