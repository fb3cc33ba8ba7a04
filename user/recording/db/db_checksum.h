/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A CRC of a file's rows. It holds for one value of SQLite's change counter, so
 * that it lapses when another program edits the file, but not when bits rot.
 */
#ifndef FNCOST_RECORDING_DB_DB_CHECKSUM_H
#define FNCOST_RECORDING_DB_DB_CHECKSUM_H

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

/*
 * Add the current row, before any of its values has been converted. Every
 * reader has to get the same sum, so a new table or column needs one of its own.
 */
void db_checksum_add_row(uint32_t *crc, sqlite3_stmt *stmt);
/* Within the transaction that read the rows. True if there is no checksum in force. */
bool db_checksum_matches(sqlite3 *db, uint32_t crc);
/* In a transaction of its own. Returns SQLite's code. */
int db_checksum_write(sqlite3 *db);

#endif
