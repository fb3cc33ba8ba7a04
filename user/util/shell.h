/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_SHELL_H
#define FNCOST_UTIL_SHELL_H

#include "util/strlist.h"

/* Quoted so that bash reads them back, and safe on a terminal. The caller frees the result. */
char *shell_word(const char *word);
char *shell_line(const struct strlist *words);

#endif
