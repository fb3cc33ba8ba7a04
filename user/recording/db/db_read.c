// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "recording/db/db_checksum.h"
#include "recording/db/db_guard.h"
#include "recording/db/db_read.h"
#include "recording/db/schema.h"
#include "util/api.h"

/* What any file may expand to, and how much more for each of its bytes. */
#define FREE_IMPLIED_BYTES (32 << 20)
#define IMPLIED_PER_BYTE 32
#define FREE_CELLS (1 << 24)
#define CELLS_PER_BYTE 64

/* No refusal: a copy that was edited can come back to the counter that the checksum is for. */
#define MISMATCH "The file was edited or damaged since fncost wrote it: its checksum is wrong."

static int damaged(const char *path, const char *how, struct error *err)
{
	return error_set(err, -EBADMSG, "%s is damaged (%s); copy or record it again", path, how);
}

static int sqlite_failed(sqlite3 *db, const char *path, struct error *err)
{
	int code = sqlite3_errcode(db);

	if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB)
		return damaged(path, "cut short or overwritten", err);
	if (code == SQLITE_TOOBIG)
		return damaged(path, "a value or a definition is far too long", err);
	if (code == SQLITE_ERROR)
		return damaged(path, sqlite3_errmsg(db), err);
	return error_set(err, code == SQLITE_READONLY ? -EROFS : -EIO, "cannot read %s: %s", path,
			 sqlite3_errmsg(db));
}

static int read_pragma(sqlite3 *db, const char *sql, int64_t *value)
{
	sqlite3_stmt *stmt;
	int ret = sqlite3_prepare_v2(db, sql, -1, &stmt, NULL);

	if (ret)
		return ret;
	*value = sqlite3_step(stmt) == SQLITE_ROW ? sqlite3_column_int64(stmt, 0) : 0;
	return sqlite3_finalize(stmt);
}

/* SQLite notices missing pages, but reads the missing end of the last one as zeros. */
static bool ends_within_page(sqlite3 *db, int64_t page_size)
{
	sqlite3_file *file = NULL;
	sqlite3_int64 size;

	sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
	return file && file->pMethods && !file->pMethods->xFileSize(file, &size) &&
	       page_size > 0 && size % page_size;
}

static int check_format(sqlite3 *db, const char *path, int64_t *size, struct error *err)
{
	int64_t id, version, page_size, nr_pages;

	if (read_pragma(db, "PRAGMA application_id", &id) ||
	    read_pragma(db, "PRAGMA user_version", &version) ||
	    read_pragma(db, "PRAGMA page_size", &page_size) ||
	    read_pragma(db, "PRAGMA page_count", &nr_pages))
		return sqlite_failed(db, path, err);
	*size = page_size * nr_pages;
	if (ends_within_page(db, page_size))
		return damaged(path, "cut short", err);
	if (id != SCHEMA_APPLICATION_ID)
		return error_set(err, -EINVAL,
				 "%s is an SQLite file, but not a recording; 'fncost record -o FILE' makes one",
				 path);
	if (version > SCHEMA_VERSION)
		return error_set(err, -ENOTSUP,
				 "%s has format %lld, and this fncost reads up to %d; use a newer fncost",
				 path, (long long)version, SCHEMA_VERSION);
	return version < 1 ? damaged(path, "no format version", err) : 0;
}

static int bad_row(const struct db_cursor *c, const char *table, size_t number, struct error *err)
{
	error_format(err, "%s %s in row %zu of table %s", c->unknown_word ? "an unknown" : "bad",
		     c->bad_column, number, table);
	if (c->unknown_word)
		return error_set(err, -ENOTSUP, "%s has %s; it is damaged, or needs a newer fncost",
				 c->rec->path, err->msg);
	return damaged(c->rec->path, err->msg, err);
}

static int bad_table(const char *path, const char *table, const char *how, struct error *err)
{
	error_format(err, "table %s %s", table, how);
	return damaged(path, err->msg, err);
}

static int read_table(sqlite3 *db, const struct db_table *table, struct recording *rec,
		      struct db_room *room, uint32_t *crc, struct error *err)
{
	char *sql = schema_select(table);
	const char *flaw = db_guard_table(db, table->name, sql);
	struct db_cursor c = { .mode = DB_READ, .rec = rec, .room = room };
	int ret = flaw ? 0 : sqlite3_prepare_v2(db, sql, -1, &c.stmt, NULL);

	free(sql);
	if (flaw)
		return bad_table(rec->path, table->name, flaw, err);
	if (ret)
		return sqlite_failed(db, rec->path, err);
	for (size_t number = 1; !ret && sqlite3_step(c.stmt) == SQLITE_ROW; number++) {
		c.column = 0;
		db_checksum_add_row(crc, c.stmt);
		room->stored -= db_guard_row_bytes(c.stmt);
		table->columns(&c, &(struct db_row){});
		if (c.bad_column)
			ret = bad_row(&c, table->name, number, err);
		else if (room->stored < 0 || room->implied < 0 || room->cells < 0)
			ret = bad_table(rec->path, table->name,
					"stands for far more than the file's size allows", err);
	}
	if (sqlite3_finalize(c.stmt) && !ret)
		ret = sqlite_failed(db, rec->path, err);
	return ret;
}

int db_read(sqlite3 *db, struct recording *rec, struct error *err)
{
	struct db_room room;
	uint32_t crc = 0;
	int64_t size = 0;
	int ret;

	db_guard_limit(db);
	/* One transaction, since a recorder may be adding runs. */
	if (sqlite3_exec(db, "PRAGMA cell_size_check = ON; BEGIN", NULL, NULL, NULL))
		return sqlite_failed(db, rec->path, err);
	ret = check_format(db, rec->path, &size, err);
	room = (struct db_room){
		/* A column that was added later takes no room in the rows before. */
		.stored = 2 * size,
		.implied = FREE_IMPLIED_BYTES + IMPLIED_PER_BYTE * size,
		.cells = FREE_CELLS + CELLS_PER_BYTE * size,
	};
	for (size_t i = 0; !ret && i < NR_TABLES; i++)
		if (schema_expects(db, &db_tables[i]))
			ret = read_table(db, &db_tables[i], rec, &room, &crc, err);
	if (!ret && !db_checksum_matches(db, crc) && strlist_find(&rec->notes, MISMATCH) < 0)
		strlist_add(&rec->notes, MISMATCH);
	sqlite3_exec(db, "ROLLBACK", NULL, NULL, NULL);
	return ret;
}
