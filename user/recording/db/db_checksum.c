// SPDX-License-Identifier: GPL-2.0
#include <endian.h>
#include <stdlib.h>
#include <zlib.h>

#include "recording/db/db_checksum.h"
#include "recording/db/schema.h"
#include "util/api.h"

/* Its row in the table "meta". */
#define KEY "checksum"
/* In the file's header. */
#define CHANGE_COUNTER_AT 24

static void add_word(uint32_t *crc, uint64_t word)
{
	word = htole64(word);
	*crc = (uint32_t)crc32(*crc, (const Bytef *)&word, sizeof(word));
}

static void add_value(uint32_t *crc, sqlite3_value *column)
{
	int type = sqlite3_value_type(column);
	union {
		double real;
		uint64_t word;
	} value = {};

	if (type == SQLITE_INTEGER) {
		value.word = (uint64_t)sqlite3_value_int64(column);
	} else if (type == SQLITE_FLOAT) {
		value.real = sqlite3_value_double(column);
	} else if (type != SQLITE_NULL) {
		const void *bytes = sqlite3_value_blob(column);

		value.word = (uint64_t)sqlite3_value_bytes(column);
		*crc = (uint32_t)crc32(*crc, bytes ?: "", (uInt)value.word);
	}
	add_word(crc, value.word + (uint64_t)type);
}

void db_checksum_add_row(uint32_t *crc, sqlite3_stmt *stmt)
{
	if (sqlite3_column_type(stmt, 0) == SQLITE_TEXT &&
	    same_text((const char *)sqlite3_column_text(stmt, 0), KEY))
		return;
	for (int i = 0, nr = sqlite3_column_count(stmt); i < nr; i++)
		add_value(crc, sqlite3_column_value(stmt, i));
}

static uint32_t change_counter(sqlite3 *db)
{
	sqlite3_file *file = NULL;
	uint32_t counter = 0;

	sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
	if (file && file->pMethods)
		file->pMethods->xRead(file, &counter, sizeof(counter), CHANGE_COUNTER_AT);
	return be32toh(counter);
}

bool db_checksum_matches(sqlite3 *db, uint32_t crc)
{
	sqlite3_stmt *stmt;
	bool matches = true;

	if (!sqlite3_prepare_v2(db, "SELECT value FROM meta WHERE key = '" KEY "'", -1, &stmt, NULL) &&
	    sqlite3_step(stmt) == SQLITE_ROW) {
		const char *value = (const char *)sqlite3_column_text(stmt, 0) ?: "";
		char *rest;

		matches = strtoul(value, &rest, 10) != change_counter(db) ||
			  strtoul(rest, NULL, 16) == crc;
	}
	sqlite3_finalize(stmt);
	return matches;
}

static int add_table(uint32_t *crc, sqlite3 *db, const struct db_table *table)
{
	char *sql = schema_select(table);
	sqlite3_stmt *stmt;
	int ret = sqlite3_prepare_v2(db, sql, -1, &stmt, NULL);

	free(sql);
	while (!ret && sqlite3_step(stmt) == SQLITE_ROW)
		db_checksum_add_row(crc, stmt);
	return ret ?: sqlite3_finalize(stmt);
}

int db_checksum_write(sqlite3 *db)
{
	int ret = sqlite3_exec(db, "BEGIN IMMEDIATE", NULL, NULL, NULL);
	uint32_t crc = 0;
	char *sql;

	for (size_t i = 0; !ret && i < NR_TABLES; i++)
		if (schema_expects(db, &db_tables[i]))
			ret = add_table(&crc, db, &db_tables[i]);
	/* The commit adds one to the counter. */
	sql = xasprintf("REPLACE INTO meta (key, value) VALUES ('" KEY "', '%u %08x'); COMMIT",
			change_counter(db) + 1, crc);
	ret = ret ?: sqlite3_exec(db, sql, NULL, NULL, NULL);
	if (ret)
		sqlite3_exec(db, "ROLLBACK", NULL, NULL, NULL);
	free(sql);
	return ret;
}
