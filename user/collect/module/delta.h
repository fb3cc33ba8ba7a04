/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_COLLECT_MODULE_DELTA_H
#define FNCOST_COLLECT_MODULE_DELTA_H

#include "recording/api.h"

/* The module's totals only grow: fill in @delta with what came between two pulls. */
void delta_between(struct totals *delta, const struct totals *before, const struct totals *after);

#endif
