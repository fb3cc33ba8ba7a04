/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_IMPORT_JSON_TEXT_H
#define FNCOST_IMPORT_JSON_TEXT_H

#include <jansson.h>

#include "util/api.h"

/* Parse @text from @start on, with every number a real. @root is NULL after an error. */
int json_text_parse(const char *text, const char *start, json_t **root, struct error *err);

#endif
