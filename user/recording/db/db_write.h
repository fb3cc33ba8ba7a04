/* SPDX-License-Identifier: GPL-2.0 */
/* The rows that stand for each part of a recording. */
#ifndef FNCOST_RECORDING_DB_DB_WRITE_H
#define FNCOST_RECORDING_DB_DB_WRITE_H

#include <sqlite3.h>

#include "recording/api.h"

struct db_writer;

/* Within a transaction. After the first failure, the rest do nothing. */
struct db_writer *db_write_start(sqlite3 *db, const struct recording *rec);
/* The target, the recipe, the names and the notes. */
void db_write_header(struct db_writer *writer);
/* These two replace what the file had. */
/* Into a file that has no functions yet. Returns how many of the first ones need no row. */
size_t db_write_packed(struct db_writer *w);
void db_write_function(struct db_writer *writer, size_t function);
void db_write_boot(struct db_writer *writer, size_t boot);
void db_write_probe_set(struct db_writer *writer, size_t set);
void db_write_frame(struct db_writer *writer, size_t id);
void db_write_run(struct db_writer *writer, size_t run);
void db_write_failure(struct db_writer *writer, size_t failure);
/* Delete the runs and the boots from these on. */
void db_write_truncate(struct db_writer *writer, size_t nr_runs, size_t nr_boots);
/* Returns SQLite's code for the first failure. */
int db_write_stop(struct db_writer *writer);

#endif
