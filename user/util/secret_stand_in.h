/* SPDX-License-Identifier: GPL-2.0 */
/* What stands in for a secret: "(hidden:91c0-3fa2)", the digests of a key and of the value. */
#ifndef FNCOST_UTIL_SECRET_STAND_IN_H
#define FNCOST_UTIL_SECRET_STAND_IN_H

#include <stdbool.h>
#include <stddef.h>

#include "util/strlist.h"

/* A stand-in with no digest, which stored recordings may have. It can be for any value. */
#define SECRET_UNKNOWN "(hidden)"

/* @key, which may be NULL for none, must last. Call it before starting threads. */
void secret_set_key(const char *key);
/* Set the flag in @marks of each byte of @text that spells the key, as a path in /boot may. */
void secret_mark_key(const char *text, bool *marks);
/* The length of the stand-in that @text starts with, or 0. */
size_t secret_stand_in_length(const char *text);
bool secret_has_stand_in(const char *text);
/* The stand-in for @value, or @value if it is one. The caller frees it. */
char *secret_hide(const char *value);
/* Whether two texts are equal, but for stand-ins that have different keys or no digest. */
bool secret_may_equal(const char *a, const char *b);
bool secret_lists_may_equal(const struct strlist *a, const struct strlist *b);
/* Whether the first stand-ins in two texts that have a key have different ones. */
bool secret_keys_differ(const char *a, const char *b);

#endif
