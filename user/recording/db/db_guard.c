// SPDX-License-Identifier: GPL-2.0
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "recording/db/db_guard.h"
#include "util/api.h"

#define MAX_SQL_BYTES 65536
/* Enough for a number or a word, should a later version add a column with a default. */
#define MAX_DEFAULT_BYTES 32

/* Columns of PRAGMA table_xinfo, and of EXPLAIN QUERY PLAN. */
enum { XINFO_DEFAULT = 4, XINFO_HIDDEN = 6, PLAN_DETAIL = 3 };

void db_guard_limit(sqlite3 *db)
{
	sqlite3_limit(db, SQLITE_LIMIT_LENGTH, DB_MAX_VALUE_MIB << 20);
	sqlite3_limit(db, SQLITE_LIMIT_SQL_LENGTH, MAX_SQL_BYTES);
	sqlite3_drop_modules(db, NULL);
}

/* Frees @sql. A statement that fails is left for the query itself to report. */
static bool any_row(sqlite3 *db, char *sql, bool (*matches)(sqlite3_stmt *stmt))
{
	sqlite3_stmt *stmt;
	bool found = false;

	if (!sqlite3_prepare_v2(db, sql, -1, &stmt, NULL))
		while (!found && sqlite3_step(stmt) == SQLITE_ROW)
			found = matches(stmt);
	sqlite3_finalize(stmt);
	free(sql);
	return found;
}

static bool is_computed(sqlite3_stmt *column)
{
	return sqlite3_column_int(column, XINFO_HIDDEN) ||
	       sqlite3_column_bytes(column, XINFO_DEFAULT) > MAX_DEFAULT_BYTES;
}

/* A sort takes in every row before it gives out one that could be checked. */
static bool is_sort(sqlite3_stmt *step)
{
	const char *detail = (const char *)sqlite3_column_text(step, PLAN_DETAIL);

	return detail && strstr(detail, "TEMP B-TREE");
}

const char *db_guard_table(sqlite3 *db, const char *table, const char *select)
{
	if (any_row(db, xasprintf("PRAGMA table_xinfo(%s)", table), is_computed))
		return "has a computed column";
	if (any_row(db, xasprintf("EXPLAIN QUERY PLAN %s", select), is_sort))
		return "has lost its primary key";
	return NULL;
}

int64_t db_guard_row_bytes(sqlite3_stmt *stmt)
{
	int64_t bytes = 0;

	for (int i = sqlite3_column_count(stmt); i--;) {
		int type = sqlite3_column_type(stmt, i);

		/* The file may have text as UTF-16, which is up to a third shorter. */
		if (type == SQLITE_TEXT || type == SQLITE_BLOB)
			bytes += sqlite3_column_bytes(stmt, i) * 2 / 3;
		bytes++;
	}
	return bytes;
}
