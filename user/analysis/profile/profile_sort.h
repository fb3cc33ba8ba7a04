/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_ANALYSIS_PROFILE_PROFILE_SORT_H
#define FNCOST_ANALYSIS_PROFILE_PROFILE_SORT_H

#include "analysis/profile/costs.h"
#include "util/api.h"

/* @key has to be the name of a column, or one of @events. */
int profile_sort_check(const char *key, const struct strlist *events, struct error *err);
/*
 * Largest first, and missing last. Returns the key that was used, which is the
 * default if @key is NULL or no good.
 */
const char *profile_sort(struct profile *profile, const char *key);

#endif
