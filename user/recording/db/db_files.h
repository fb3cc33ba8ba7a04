/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which files SQLite really opens. It goes by names, and in a directory that
 * others can write a name may lead elsewhere from one moment to the next.
 */
#ifndef FNCOST_RECORDING_DB_DB_FILES_H
#define FNCOST_RECORDING_DB_DB_FILES_H

#include "recording/api.h"
#include "util/api.h"

#define SQLITE_MAGIC "SQLite format 3"

/* Whether @fd is a file, and not a pipe, that starts as SQLite's do. */
bool recording_is_database(int fd);
/* Call it before opening a database. From then on a stranger's journal is refused. */
void db_files_watch(void);
/* After reading @rec with the result @ret: set its owner, or name the journal. Returns @ret. */
int db_files_account(struct recording *rec, int ret, struct error *err);

#endif
