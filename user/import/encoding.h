/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_IMPORT_ENCODING_H
#define FNCOST_IMPORT_ENCODING_H

#include <stddef.h>

/*
 * Text as editors and spreadsheets save it, made UTF-8 with no byte order mark
 * and "\n" for every line end. @data has a NUL after it. The caller frees the
 * result, which is NULL if @data is not text.
 */
char *encoding_to_text(const char *data, size_t size);

#endif
