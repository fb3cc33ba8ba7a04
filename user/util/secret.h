/* SPDX-License-Identifier: GPL-2.0 */
/* Hiding the secrets in a text. */
#ifndef FNCOST_UTIL_SECRET_H
#define FNCOST_UTIL_SECRET_H

#include "util/secret_stand_in.h"
#include "util/strlist.h"

/* The caller frees what these return. They leave a stand-in as it is. */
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
