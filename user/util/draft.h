/* SPDX-License-Identifier: GPL-2.0 */
/* Writing a file whole or not at all: as a draft beside it, which is then renamed. */
#ifndef FNCOST_UTIL_DRAFT_H
#define FNCOST_UTIL_DRAFT_H

#include <stdbool.h>
#include <stddef.h>

#include "util/error.h"

/* Whether draft_write() would only add to @path. */
bool draft_is_stream(const char *path);
/* Whether draft_write() is likely to work, without touching anything. */
int draft_check(const char *path, struct error *err);
/*
 * A file that is there keeps its mode and owner, and a link to it stays a link.
 * Devices, FIFOs and open descriptors, such as /dev/stdout, are just written to.
 */
int draft_write(const char *path, const char *data, size_t size, struct error *err);

#endif
