/* SPDX-License-Identifier: GPL-2.0 */
/* Runs that ended with status 0, but before their work was done. */
#ifndef FNCOST_ANALYSIS_VERDICT_EARLY_EXIT_H
#define FNCOST_ANALYSIS_VERDICT_EARLY_EXIT_H

#include "recording/api.h"

/*
 * A sentence about such runs, for free(); or NULL if there are none. Runs with equal
 * parameters have to have been given the same work.
 */
char *early_exits_describe(const struct recording *base, const struct recording *new);

#endif
