/* SPDX-License-Identifier: GPL-2.0 */
/* What jansson lacks: values that cannot fail, whatever a recording holds. */
#ifndef FNCOST_RENDER_JSON_H
#define FNCOST_RENDER_JSON_H

#include <jansson.h>
#include <stdio.h>

#include "recording/api.h"
#include "util/api.h"

/* null if @value is not finite, and an integer if it is whole. */
json_t *json_measured(double value);
/* An array of two of those. */
json_t *json_pair(double first, double second);
/* null for NULL. Bytes that are not UTF-8 become "\xNN". */
json_t *json_text(const char *s);
json_t *json_texts(const struct strlist *list);
/* An object of a metric's name, unit and better direction. */
json_t *json_metric(const char *name, const struct metric *traits);

/* Set any @key, UTF-8 or not. json_put() takes over @value, and returns it. */
json_t *json_put(json_t *object, const char *key, json_t *value);
void json_put_number(json_t *object, const char *key, double value);
void json_put_text(json_t *object, const char *key, const char *s);
/* Add the keys of @more, which this takes over, to @object, and return that. */
json_t *json_join(json_t *object, json_t *more);

/* An array of @nr elements, each the value of @element for one @index. */
#define json_array_of(index, nr, element) ({			\
	json_t *array__ = json_array();				\
								\
	for (size_t index = 0; (index) < (nr); (index)++)	\
		json_array_append_new(array__, element);	\
	array__;						\
})

/* Print @root and a newline, and release it. Write errors show in ferror(). */
void json_print(FILE *out, json_t *root);

#endif
