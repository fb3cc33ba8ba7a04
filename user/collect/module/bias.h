/* SPDX-License-Identifier: GPL-2.0 */
/* Samples that do not stand for all of their function's calls. */
#ifndef FNCOST_COLLECT_MODULE_BIAS_H
#define FNCOST_COLLECT_MODULE_BIAS_H

#include "recording/api.h"

/* Take them, and the edges out of them, from one run's @totals; and say so in @rec. */
void bias_drop_samples(struct totals *totals, struct recording *rec);

#endif
