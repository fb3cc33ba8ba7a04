/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_COLLECT_MODULE_SUM_H
#define FNCOST_COLLECT_MODULE_SUM_H

#include "recording/api.h"

/* Add what other CPUs gathered. Both are sorted, and @sum has grown only by array_push(). */
void sum_add(struct totals *sum, const struct totals *part);

#endif
