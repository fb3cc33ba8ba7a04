/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps an SQLite file from making its reader compute or store more than the file holds. */
#ifndef FNCOST_RECORDING_DB_DB_GUARD_H
#define FNCOST_RECORDING_DB_DB_GUARD_H

#include <sqlite3.h>
#include <stdint.h>

#define DB_MAX_VALUE_MIB 1

/* For writers too, so that they make no file that readers refuse. */
void db_guard_limit(sqlite3 *db);
/* Why @select, a query of all of @table, must not be run; or NULL. */
const char *db_guard_table(sqlite3 *db, const char *table, const char *select);
/* The fewest bytes that the current row can take in a sound file. */
int64_t db_guard_row_bytes(sqlite3_stmt *stmt);

#endif
