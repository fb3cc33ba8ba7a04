/* SPDX-License-Identifier: GPL-2.0 */
/* Telling the files that cannot be made again from reports, which can. */
#ifndef FNCOST_IMPORT_MEASUREMENTS_H
#define FNCOST_IMPORT_MEASUREMENTS_H

#include <stdbool.h>

/* Whether a command takes the file at @path as input, or might after mending or converting. */
bool measurements_in(const char *path);

#endif
