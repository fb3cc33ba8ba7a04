/* SPDX-License-Identifier: GPL-2.0 */
/* What jansson lacks: values that cannot fail, whatever a recording holds. */
#ifndef FNCOST_RENDER_JSON_H
#define FNCOST_RENDER_JSON_H

#include <jansson.h>
#include <stdio.h>

#include "util/strlist.h"

/* null if @value is not finite, and an integer if it is whole. */
json_t *json_measured(double value);
/* An array of two of those. */
json_t *json_pair(double first, double second);
/* null for NULL. Bytes that are not UTF-8 become "\xNN". */
json_t *json_text(const char *s);
json_t *json_texts(const struct strlist *list);

/* Set any @key, UTF-8 or not. json_put() takes over @value, and returns it. */
json_t *json_put(json_t *object, const char *key, json_t *value);
void json_put_number(json_t *object, const char *key, double value);
void json_put_text(json_t *object, const char *key, const char *s);
/* Append an empty object to @array, and return it. */
json_t *json_add_object(json_t *array);

/* Print @root and a newline, and release it. Write errors show in ferror(). */
void json_print(FILE *out, json_t *root);

#endif
