/* SPDX-License-Identifier: GPL-2.0 */
/* How the rows of each table become part of a recording. */
#ifndef FNCOST_RECORDING_DB_DB_ROWS_H
#define FNCOST_RECORDING_DB_DB_ROWS_H

#include <sqlite3.h>

#include "recording/recording.h"

/* What the rest of the file may still use up. Each starts in proportion to its size. */
struct db_room {
	int64_t stored;		/* bytes of rows */
	int64_t implied;	/* bytes of memory for ranges, and for values that have no row */
	int64_t cells;		/* functions times the runs that probed them */
};

/* Columns are taken in turn. After a bad one, the recording is only fit to destroy. */
struct db_row {
	struct recording *rec;
	sqlite3_stmt *stmt;
	int column;
	const char *bad_column;
	bool unknown_word;	/* it is bad for a name that a later version may know */
	struct db_room *room;
};

struct db_table {
	const char *name;
	const char *columns;
	const char *order;
	void (*read)(struct db_row *row);
};

/* The tables of @db, in the order in which to read them. The caller frees @list. */
size_t db_list_tables(sqlite3 *db, struct db_table **list);
/* The caller frees it. */
char *db_table_query(const struct db_table *table);

#endif
