/* SPDX-License-Identifier: GPL-2.0 */
/* A kernel's command line, with all that is not known to be harmless hidden. */
#ifndef FNCOST_RECORDING_CMDLINE_H
#define FNCOST_RECORDING_CMDLINE_H

#include <stdbool.h>

/* The caller frees the result. To hide that again changes nothing. */
char *cmdline_hide(const char *cmdline);
/* Whether two results of cmdline_hide() may be of one command line. */
bool cmdline_same(const char *a, const char *b);
/* The words of @a that @b lacks, for the caller to free. */
char *cmdline_own_words(const char *a, const char *b);

#endif
