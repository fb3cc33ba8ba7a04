/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_SUGGEST_H
#define FNCOST_UTIL_SUGGEST_H

#include "util/strlist.h"

/* The few of @known that @typed may have meant, as "a, b or c" for free(); or NULL. */
char *suggest_names(const char *typed, const struct strlist *known);

#endif
