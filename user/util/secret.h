/* SPDX-License-Identifier: GPL-2.0 */
/* What stands in for a secret: "(hidden:3fa2)". */
#ifndef FNCOST_UTIL_SECRET_H
#define FNCOST_UTIL_SECRET_H

#include "util/strlist.h"

/* What earlier releases left of a kernel parameter's value. It could have been anything. */
#define SECRET_UNKNOWN "(hidden)"

/* The length of the stand-in that @text starts with, or 0. */
size_t secret_stand_in_length(const char *text);
bool secret_has_stand_in(const char *text);

/* The caller frees what these return. They leave a stand-in as it is. */
char *secret_hide(const char *value);
/* Hide each stretch of @text that @marks, a flag for each byte, has set. */
char *secret_hide_marked(const char *text, const bool *marks, struct strlist *found);
/* Hide the secrets in a script, or in prose that may quote one. */
char *secret_hide_text(const char *text);

/*
 * From now on secret_mask() hides @secret wherever it appears: a workload may
 * quote its password in any form. Call it before starting threads.
 */
void secret_remember(const char *secret);
/* Takes over @message, and returns it or its replacement. */
char *secret_mask(char *message);

#endif
