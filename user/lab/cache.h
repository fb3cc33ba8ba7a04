/* SPDX-License-Identifier: GPL-2.0 */
/* The directory that has clones, objects, kernels, boots and logs, any of which may be removed. */
#ifndef FNCOST_LAB_CACHE_H
#define FNCOST_LAB_CACHE_H

#include "lab/lab.h"

/* Waits for any other fncost that is using it. */
int cache_open(struct lab *lab, struct error *err);
/* The path of an entry of that @kind, for free(). If it exists, it now counts as just used. */
char *cache_entry(const struct lab *lab, const char *kind, const char *key);
int cache_check_space(const struct lab *lab, double gb, struct error *err);
/* Remove the entries that were used longest ago, and not by this process, down to the bound. */
void cache_trim(const struct lab *lab);

#endif
