/* SPDX-License-Identifier: GPL-2.0 */
/* System.map, a copy of /proc/kallsyms, or the output of nm with or without -S. */
#ifndef FNCOST_BINARY_SYSTEM_MAP_H
#define FNCOST_BINARY_SYSTEM_MAP_H

#include "binary/image.h"

/*
 * Parse @size bytes of any content; @path is only for messages. Text with no
 * line of a symbol table is -ENOEXEC. On success, image_clear() the result.
 */
int system_map_parse(const char *path, const char *data, size_t size, struct image *image,
		     struct error *err);

#endif
