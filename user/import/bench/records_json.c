// SPDX-License-Identifier: GPL-2.0
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "import/bench/records.h"

#define MAX_PATH 256

/* @path has @length bytes so far, and ends in a dot. What lies too deep for it is left out. */
static void flatten(json_t *value, char *path, size_t length, struct record_sink *sink)
{
	char number[32] = "";
	const char *key;
	json_t *member;
	size_t i;

	if (length >= MAX_PATH)
		return;
	json_object_foreach(value, key, member)
		flatten(member, path, length + snprintf(path + length, MAX_PATH - length, "%s.", key),
			sink);
	json_array_foreach(value, i, member)
		flatten(member, path, length + snprintf(path + length, MAX_PATH - length, "%zu.", i),
			sink);
	if (json_is_object(value) || json_is_array(value) || json_is_null(value))
		return;
	if (json_is_number(value))
		snprintf(number, sizeof(number), "%.15g", json_number_value(value));
	else if (json_is_boolean(value))
		snprintf(number, sizeof(number), "%s", json_is_true(value) ? "true" : "false");
	path[length - 1] = '\0';
	sink->field(sink, path, json_string_value(value) ?: number);
}

/* Moves @at past the documents that start there. Returns how far it is no use to try again. */
static const char *read_documents(const char **at, const char *end, struct record_sink *sink)
{
	char path[MAX_PATH];
	json_error_t error;

	while (**at == '{') {
		json_t *root = json_loadb(*at, (size_t)(end - *at),
					  JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, &error);

		if (!root)
			return *at + error.position - 1;
		flatten(root, path, 0, sink);
		sink->field(sink, NULL, NULL);
		json_decref(root);
		*at += error.position;
	}
	return *at;
}

/* Not every brace that starts a line starts JSON. */
static bool looks_like_json(const char *text)
{
	return *text == '{' && strchr("\"\n", text[1 + strspn(text + 1, " \t")]);
}

bool records_of_json(const struct transcript *t, struct record_sink *sink)
{
	char *text = strlist_join(&t->lines, "\n");
	const char *end = strchr(text, '\0'), *line = text, *done = text, *tried = text;
	bool whole = true;

	for (size_t i = 0; i < t->lines.nr; i++) {
		const char *line_end = line + strlen(t->lines.items[i]);

		if (line >= tried) {
			done = line;
			tried = read_documents(&done, end, sink);
			whole &= !looks_like_json(done);
		}
		if (done < line_end)
			sink->line(sink, i, done > line ? (size_t)(done - line) : 0);
		line = line_end + 1;
	}
	free(text);
	return whole;
}
