/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_RECORDING_DB_DB_READ_H
#define FNCOST_RECORDING_DB_DB_READ_H

#include <sqlite3.h>

#include "recording/api.h"
#include "util/api.h"

/*
 * Fill the empty @rec from @db, trusting nothing in it. Messages name
 * rec->path. -EROFS means that a write was cut short, and that undoing it
 * needs write access.
 */
int db_read(sqlite3 *db, struct recording *rec, struct error *err);

#endif
