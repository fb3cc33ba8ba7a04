/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_NAMES_H
#define FNCOST_UTIL_NAMES_H

#include "util/strlist.h"

/* A list of distinct strings that is quick to search. All zeros is the empty one. */
struct names {
	struct strlist list;		/* only to be read */
	struct names_index *index;
};

/* The index of @name, which is added if it is new. */
size_t names_add(struct names *names, const char *name);
/* The index of @name, or -1. */
int names_find(const struct names *names, const char *name);
/* The same two, for the name that is the first @length bytes of @text. */
size_t names_add_n(struct names *names, const char *text, size_t length);
int names_find_n(const struct names *names, const char *text, size_t length);
void names_clear(struct names *names);

#endif
