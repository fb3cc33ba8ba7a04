/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_UTIL_SHELL_H
#define FNCOST_UTIL_SHELL_H

#include "util/strlist.h"

/* Quoted so that bash reads them back, and safe on a terminal. The caller frees the result. */
char *shell_word(const char *word);
char *shell_line(const struct strlist *words);
/*
 * Add the words of the line at @text to @words, and move @text past it. Quotes, backslashes and
 * comments are a shell's, but nothing is expanded, and what only a shell could run is an error.
 */
int shell_split_line(const char **text, struct strlist *words, struct error *err);

#endif
