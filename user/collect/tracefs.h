/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_COLLECT_TRACEFS_H
#define FNCOST_COLLECT_TRACEFS_H

#include "util/api.h"

/* Read a whole file of tracefs, whether or not that is mounted. The caller frees @text. */
int tracefs_read(const char *name, char **text, struct error *err);

#endif
