/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the secrets in a command. Marks are a flag for each byte, set where it is secret. */
#ifndef FNCOST_UTIL_SECRET_SCAN_H
#define FNCOST_UTIL_SECRET_SCAN_H

#include "util/strlist.h"

/* The marks for each word of @argv. The caller frees them, and the array. */
bool **secret_scan_command(const struct strlist *argv);
/* The marks for a shell script, or for prose that may quote one. The caller frees them. */
bool *secret_scan_text(const char *text);

#endif
