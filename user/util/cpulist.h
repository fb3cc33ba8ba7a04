/* SPDX-License-Identifier: GPL-2.0 */
/* Lists of CPUs, spelt as the kernel does: "0-11,16-27". */
#ifndef FNCOST_UTIL_CPULIST_H
#define FNCOST_UTIL_CPULIST_H

#include <stdbool.h>
#include <stddef.h>

#include "util/error.h"

/* Ascending, with no CPU twice. */
struct cpulist {
	unsigned int *cpus;
	size_t nr;
};

/* Overwrites @list, which is empty after an error. Empty text is an error. */
int cpulist_parse(struct cpulist *list, const char *text, struct error *err);
/* The caller frees the result. */
char *cpulist_format(const struct cpulist *list);
bool cpulist_has(const struct cpulist *list, unsigned int cpu);
struct cpulist cpulist_copy(const struct cpulist *list);
/* @cpu is not in @list, which was parsed or copied. */
void cpulist_add(struct cpulist *list, unsigned int cpu);
void cpulist_intersect(struct cpulist *list, const struct cpulist *other);
void cpulist_subtract(struct cpulist *list, const struct cpulist *other);
/* Bind this thread to @list, which is not empty. While all are offline it stays where it is. */
int cpulist_move_to(const struct cpulist *list);
void cpulist_clear(struct cpulist *list);

#endif
