/* SPDX-License-Identifier: GPL-2.0 */
/* The tables of scheduler statistics. A file has them once one of its runs does. */
#ifndef FNCOST_RECORDING_DB_DB_SCHED_H
#define FNCOST_RECORDING_DB_DB_SCHED_H

#include "recording/db/db_rows.h"

/* To be read after the other tables, and only if db_sched_present(). */
extern const struct db_table db_sched_tables[];

bool db_sched_present(sqlite3 *db);
/* These two are for use within a transaction, and return SQLite's codes. */
int db_sched_write(sqlite3 *db, size_t run, const struct schedstat *stat);
/* Delete what belongs to the runs from this one on. */
int db_sched_truncate(sqlite3 *db, size_t nr_runs);

#endif
