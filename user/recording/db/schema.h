/* SPDX-License-Identifier: GPL-2.0 */
/* Opening a recording's file, and the SQL that follows from its tables. */
#ifndef FNCOST_RECORDING_DB_SCHEMA_H
#define FNCOST_RECORDING_DB_SCHEMA_H

#include "recording/db/db_tables.h"

#define SCHEMA_APPLICATION_ID 0x666e6373	/* "fncs" */
/* Raised only for a change that older readers would misread; they skip additions. */
#define SCHEMA_VERSION 2
/* Of a file with no packed functions. */
#define SCHEMA_FIRST_VERSION 1

/* These return SQLite's codes. Close @db even if opening fails. */
int schema_open(const char *path, int flags, sqlite3 **db);
int schema_create(sqlite3 *db);
/* Add the tables that @group leads, unless they are there. */
int schema_add_group(sqlite3 *db, enum db_table_id group);

/* Whether @db has to have @table, as it has the leader of its group. */
bool schema_expects(sqlite3 *db, const struct db_table *table);
/* The statements that read all of @table in order, and that write a row. For free(). */
char *schema_select(const struct db_table *table);
char *schema_insert(const struct db_table *table);

#endif
