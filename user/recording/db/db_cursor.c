// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "recording/db/db_cursor.h"
#include "recording/db/db_histogram.h"

bool db_reading(const struct db_cursor *c)
{
	return c->mode == DB_READ && !c->bad_column;
}

bool db_require(struct db_cursor *c, bool ok)
{
	if (!ok && db_reading(c))
		c->bad_column = sqlite3_column_name(c->stmt, c->column - 1) ?: "number of columns";
	return db_reading(c);
}

bool db_require_known(struct db_cursor *c, bool known)
{
	c->unknown_word |= !known && db_reading(c);
	return db_require(c, known);
}

bool db_use_room(int64_t *room, size_t amount)
{
	*room -= (int64_t)amount;
	return *room >= 0;
}

/* Go on to @column. Returns whether a value is to be bound to it. */
static bool advance(struct db_cursor *c, const char *column)
{
	c->column++;
	if (c->mode == DB_LIST)
		strlist_add(&c->columns, column);
	return c->mode == DB_WRITE && !c->status;
}

int64_t db_integer(struct db_cursor *c, const char *column, int64_t value, int64_t min, int64_t max)
{
	bool whole;

	if (advance(c, column))
		c->status = sqlite3_bind_int64(c->stmt, c->column, value);
	if (c->mode != DB_READ)
		return value;
	whole = sqlite3_column_type(c->stmt, c->column - 1) == SQLITE_INTEGER;
	value = sqlite3_column_int64(c->stmt, c->column - 1);
	return db_require(c, whole && value >= min && value <= max) ? value : min;
}

int64_t db_optional(struct db_cursor *c, const char *column, int64_t value, int64_t max)
{
	if (c->mode == DB_READ ? sqlite3_column_type(c->stmt, c->column) != SQLITE_NULL : value >= 0)
		return db_integer(c, column, value, 0, max);
	if (advance(c, column))
		c->status = sqlite3_bind_null(c->stmt, c->column);
	return -1;
}

void db_real(struct db_cursor *c, const char *column, double *value)
{
	int type;

	if (advance(c, column))
		c->status = sqlite3_bind_double(c->stmt, c->column, *value);
	if (c->mode != DB_READ)
		return;
	type = sqlite3_column_type(c->stmt, c->column - 1);
	db_require(c, type != SQLITE_TEXT && type != SQLITE_BLOB);
	*value = sqlite3_column_double(c->stmt, c->column - 1);
	if (type == SQLITE_NULL || !isfinite(*value))
		*value = NAN;
}

const char *db_text(struct db_cursor *c, const char *column, const char *value, bool optional)
{
	if (c->mode == DB_READ)
		value = (const char *)sqlite3_column_text(c->stmt, c->column);
	if (advance(c, column))
		c->status = sqlite3_bind_text(c->stmt, c->column, value, -1, SQLITE_TRANSIENT);
	db_require(c, value || optional);
	return value || optional ? value : "";
}

void db_blob(struct db_cursor *c, const char *column, struct db_blob *blob)
{
	if (advance(c, column)) {
		c->status = sqlite3_bind_blob64(c->stmt, c->column, blob->bytes, blob->size,
						SQLITE_TRANSIENT);
	} else if (db_reading(c)) {
		blob->bytes = (unsigned char *)sqlite3_column_blob(c->stmt, c->column - 1);
		blob->size = (size_t)sqlite3_column_bytes(c->stmt, c->column - 1);
	}
}

void db_histogram(struct db_cursor *c, const char *column, struct sample *sample)
{
	size_t size;

	if (advance(c, column)) {
		unsigned char *blob = db_histogram_pack(sample, &size);

		c->status = sqlite3_bind_blob64(c->stmt, c->column, blob, size, free);
	} else if (db_reading(c)) {
		const void *blob = sqlite3_column_blob(c->stmt, c->column - 1);

		size = (size_t)sqlite3_column_bytes(c->stmt, c->column - 1);
		db_require(c, db_histogram_unpack(sample, blob, size));
	}
}

void db_counters(struct db_cursor *c, const char *prefix, const char *const *names,
		 uint64_t *values, size_t nr)
{
	_Static_assert(SCHED_UNKNOWN == (uint64_t)-1, "what is unknown is stored as NULL");

	for (size_t i = 0; i < nr; i++) {
		if (prefix && c->mode == DB_LIST)
			strlist_addf(&c->columns, "%s_%s", prefix, names[i]);
		else
			DB_OPTIONAL(c, names[i], values[i], INT64_MAX);
	}
}
