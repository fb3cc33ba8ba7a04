/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_NAMES_H
#define FNCOST_UTIL_NAMES_H

#include "util/strlist.h"

/* A list of distinct strings that is quick to search. All zeros is the empty one. */
struct names {
	struct strlist list;
	void *tree;
};

/* The index of @name, which is added if it is new. */
size_t names_add(struct names *names, const char *name);
/* The index of @name, or -1. */
int names_find(const struct names *names, const char *name);
void names_clear(struct names *names);

#endif
