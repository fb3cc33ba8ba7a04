// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "recording/db/db_functions.h"
#include "recording/db/db_leb128.h"
#include "util/api.h"

/* After its name and module, a function has these. An offset or a size of -1 wraps round. */
enum { GAP, SIZE, FLAGS, NR_NUMBERS };

/* Most functions start where the one before them ends. */
static uint64_t end_of(const struct function *f)
{
	return (uint64_t)f->offset + (uint64_t)f->size;
}

void db_functions_pack(struct db_row *row, const struct recording *rec, size_t first)
{
	const struct function *functions = &rec->functions[first];
	unsigned char *plain, *to;
	uLongf packed_size;
	size_t size = 0;

	for (const struct function *f = functions; f < functions + DB_PACKED_FUNCTIONS; f++)
		size += strlen(f->name) + strlen(f->module ?: "") + 2 + NR_NUMBERS * LEB128_MAX_BYTES;
	plain = to = xreallocarray(NULL, size, 1);
	for (const struct function *f = functions; f < functions + DB_PACKED_FUNCTIONS; f++) {
		to = (unsigned char *)stpcpy(stpcpy((char *)to, f->name) + 1, f->module ?: "") + 1;
		to = leb128_put(to, (uint64_t)f->offset - (f > functions ? end_of(f - 1) : 0));
		to = leb128_put(to, (uint64_t)f->size);
		to = leb128_put(to, f->flags);
	}

	*row = (struct db_row){ .id = first, .position = (size_t)(to - plain) };
	packed_size = compressBound(row->position);
	row->blob.bytes = xreallocarray(NULL, packed_size, 1);
	if (compress2(row->blob.bytes, &packed_size, plain, row->position, Z_BEST_SPEED))
		alloc_checked(NULL);
	row->blob.size = packed_size;
	free(plain);
}

/* The bytes have a zero after their end. */
static const char *next_text(const unsigned char **at, const unsigned char *end)
{
	const char *text = (const char *)*at;

	if (*at < end)
		*at += strnlen(text, (size_t)(end - *at - 1)) + 1;
	return text;
}

static bool unpack(struct recording *rec, const unsigned char *at, const unsigned char *end)
{
	for (uint64_t last_end = 0; at < end;) {
		const char *name = next_text(&at, end), *module = next_text(&at, end);
		size_t id = rec->nr_functions;
		uint64_t numbers[NR_NUMBERS];
		struct function *f;

		for (size_t i = 0; i < NR_NUMBERS; i++)
			if (!leb128_get(&at, end, &numbers[i]))
				return false;
		if (recording_add_function(rec, name) != id)
			return false;
		f = &rec->functions[id];
		f->module = *module ? xstrdup(module) : NULL;
		f->offset = (int64_t)(last_end + numbers[GAP]);
		f->size = (int64_t)numbers[SIZE];
		f->flags = (unsigned int)numbers[FLAGS];
		if (f->offset < -1 || f->size < -1)
			return false;
		last_end = end_of(f);
	}
	return true;
}

void db_packed_functions(struct db_cursor *c, struct db_row *row)
{
	unsigned char *plain;
	uLongf size;

	DB_NEXT(c, "id INTEGER", row->id, c->rec->nr_functions);
	DB_INTEGER(c, "bytes INTEGER", row->position, 0, UINT32_MAX);
	db_blob(c, "packed BLOB", &row->blob);
	/* A function takes far more memory than its few bytes here. */
	if (!db_reading(c) || !db_use_room(&c->room->implied, 4 * row->position))
		return;
	size = row->position;
	plain = xcalloc(size + 1, 1);
	db_require(c, !uncompress(plain, &size, row->blob.bytes, row->blob.size) &&
		      size == row->position && unpack(c->rec, plain, plain + size) &&
		      c->rec->nr_functions == row->id + DB_PACKED_FUNCTIONS);
	free(plain);
}
