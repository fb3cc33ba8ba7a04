/* SPDX-License-Identifier: GPL-2.0 */
/* Which functions of a program can have their return hooked without harm to it. */
#ifndef FNCOST_COLLECT_UPROBE_RETURNS_H
#define FNCOST_COLLECT_UPROBE_RETURNS_H

#include "collect/uprobe/binary.h"

/* Whether the program at @path neither unwinds its stack nor runs code that might. */
bool returns_is_plain_program(const char *path);
/* Whether the running kernel hooks returns only in the processes that a session covers. */
bool returns_stay_in_scope(void);
/*
 * A flag for each function of @binary, for free(). It is set for those that are
 * selected and safe. @plain_host: only such a program will be probed.
 */
bool *returns_find_safe(const struct binary *binary, bool plain_host);

#endif
