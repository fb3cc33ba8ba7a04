/* SPDX-License-Identifier: GPL-2.0 */
/* What stands in for a secret: "(hidden:3fa2)". */
#ifndef FNCOST_UTIL_SECRET_STAND_IN_H
#define FNCOST_UTIL_SECRET_STAND_IN_H

#include <stdbool.h>
#include <stddef.h>

/* A stand-in with no digest, which stored recordings may have. It can be for any value. */
#define SECRET_UNKNOWN "(hidden)"

/* The length of the stand-in that @text starts with, or 0. */
size_t secret_stand_in_length(const char *text);
bool secret_has_stand_in(const char *text);
/* The stand-in for @value, or @value if it is one. The caller frees it. */
char *secret_hide(const char *value);

#endif
