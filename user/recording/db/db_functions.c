// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "recording/db/db_functions.h"
#include "util/api.h"

#define MAX_NUMBERS_BYTES (3 * sizeof("-9223372036854775808"))

void db_functions_pack(struct db_row *row, const struct recording *rec, size_t first)
{
	size_t size = 0;
	char *text, *end;
	uLongf packed_size;

	for (const struct function *f = &rec->functions[first];
	     f < &rec->functions[first + DB_PACKED_FUNCTIONS]; f++)
		size += strlen(f->name) + strlen(f->module ?: "") + 2 + MAX_NUMBERS_BYTES;
	text = end = xcalloc(size, 1);
	for (const struct function *f = &rec->functions[first];
	     f < &rec->functions[first + DB_PACKED_FUNCTIONS]; f++) {
		end = stpcpy(stpcpy(end, f->name) + 1, f->module ?: "") + 1;
		/* glibc's is slow, once LAPACK's libquadmath has extended it. */
		end += 1 + strlen(sqlite3_snprintf(MAX_NUMBERS_BYTES, end, "%lld %lld %u",
						   (long long)f->offset, (long long)f->size, f->flags));
	}

	*row = (struct db_row){ .id = first, .position = (size_t)(end - text) };
	packed_size = compressBound(row->position);
	row->blob.bytes = xcalloc(packed_size, 1);
	if (compress2(row->blob.bytes, &packed_size, (Bytef *)text, row->position, Z_BEST_SPEED))
		alloc_checked(NULL);
	row->blob.size = packed_size;
	free(text);
}

/* NULL once the text, which has a zero after its end, is used up. */
static const char *next_field(const char **at, const char *end)
{
	const char *field = *at;

	if (field >= end)
		return NULL;
	*at += strlen(field) + 1;
	return field;
}

static bool unpack(struct recording *rec, const char *at, const char *end)
{
	while (at < end) {
		const char *name = next_field(&at, end), *module = next_field(&at, end);
		const char *numbers = next_field(&at, end);
		size_t id = rec->nr_functions;
		struct function *f;
		char *rest;

		if (!numbers || recording_add_function(rec, name) != id)
			return false;
		f = &rec->functions[id];
		f->module = *module ? xstrdup(module) : NULL;
		f->offset = strtoll(numbers, &rest, 10);
		f->size = strtoll(rest, &rest, 10);
		f->flags = (unsigned int)strtoul(rest, &rest, 10);
		if (*rest || f->offset < -1 || f->size < -1)
			return false;
	}
	return true;
}

void db_packed_functions(struct db_cursor *c, struct db_row *row)
{
	uLongf size;
	char *text;

	DB_NEXT(c, "id INTEGER", row->id, c->rec->nr_functions);
	DB_INTEGER(c, "bytes INTEGER", row->position, 0, UINT32_MAX);
	db_blob(c, "packed BLOB", &row->blob);
	/* A function takes far more memory than its few bytes here. */
	if (!db_reading(c) || !db_use_room(&c->room->implied, 4 * row->position))
		return;
	size = row->position;
	text = xcalloc(size + 1, 1);
	db_require(c, !uncompress((Bytef *)text, &size, row->blob.bytes, row->blob.size) &&
		      size == row->position && unpack(c->rec, text, text + size) &&
		      c->rec->nr_functions == row->id + DB_PACKED_FUNCTIONS);
	free(text);
}
