/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_STRLIST_H
#define FNCOST_UTIL_STRLIST_H

#include <stdbool.h>
#include <stddef.h>

#include "util/error.h"

/* NULL equals "". */
bool same_text(const char *a, const char *b);

/* An ordered list that owns its strings. All zeros is the empty list. */
struct strlist {
	char **items;
	size_t nr;
};

/* Both return the index of the new item. */
size_t strlist_add(struct strlist *list, const char *s);
size_t strlist_addf(struct strlist *list, const char *fmt, ...) PRINTF_LIKE(2, 3);
/* Add the pieces of @s between each @separator, empty ones too. */
void strlist_split(struct strlist *list, const char *s, char separator);
void strlist_extend(struct strlist *list, const struct strlist *more);
/* Returns the index of @s, or -1. */
int strlist_find(const struct strlist *list, const char *s);
bool strlist_equal(const struct strlist *a, const struct strlist *b);
/* Whether they have the same items, in any order. Neither has one twice. */
bool strlist_same_set(const struct strlist *a, const struct strlist *b);
/* The caller frees the result. */
char *strlist_join(const struct strlist *list, const char *separator);
void strlist_clear(struct strlist *list);

#endif
